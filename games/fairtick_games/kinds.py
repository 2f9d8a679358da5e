"""The kinds of game that Fairtick plays. A new kind is a row in `KINDS`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from fairtick_games.findings import GameError, first_problem
from fairtick_games.game import Game
from fairtick_games.ptsp import game as ptsp
from fairtick_games.ptsp.definition import Map
from fairtick_games.ptsp.source import PtspSource
from fairtick_games.shapes import Look
from fairtick_games.source import GameSource
from fairtick_games.treasure import game as treasure
from fairtick_games.treasure.source import TreasureSource
from fairtick_games.vgdl import game as vgdl
from fairtick_games.vgdl.definition import Definition
from fairtick_games.vgdl.source import VgdlSource


@dataclass(frozen=True)
class Kind:
    source: type[GameSource]
    from_definition: Callable[[Mapping[str, Any], tuple[Look, ...]], Game]
    load_engine: Callable[[], object]


KINDS = {
    "vgdl": Kind(
        VgdlSource,
        lambda data, legend: vgdl.VgdlGame(Definition.model_validate(data), legend=legend),
        vgdl.engine_address,
    ),
    "ptsp": Kind(
        PtspSource, lambda data, _: ptsp.PtspGame(Map.model_validate(data)), ptsp.engine_address
    ),
    "treasure": Kind(
        TreasureSource,
        lambda data, _: treasure.TreasureGame(treasure.Chart.model_validate(data)),
        treasure.engine_address,
    ),
}


def from_definition(
    definition: Mapping[str, Any], legend: Iterable[Look | Mapping[str, Any]] = ()
) -> Game:
    """The game that `Game.definition` described. Pass its `legend` too if it is to be drawn."""
    kind = definition.get("kind") if isinstance(definition, Mapping) else None
    if not isinstance(kind, str) or kind not in KINDS:
        raise GameError(f"a game definition's kind must be one of: {', '.join(KINDS)}")
    try:
        return KINDS[kind].from_definition(
            definition, tuple(map(Look.model_validate, legend or ()))
        )
    except ValidationError as error:
        place, cause = first_problem(error)
        at = place and f" at {place}"
        raise GameError(f"the game definition is invalid{at}: {cause}") from error


def warm_up() -> None:
    """Compile every engine, or read it from disk. Call this before any clock starts."""
    from fairtick_games.core import bridge

    for kind in KINDS.values():
        kind.load_engine()
    for entry in bridge.GAME_ENTRIES:
        entry.load()
