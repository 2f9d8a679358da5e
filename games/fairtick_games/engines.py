"""Starting the engines, and putting a game's definition on the right one."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from fairtick_games.findings import GameError, first_problem
from fairtick_games.game import Game
from fairtick_games.shapes import Look


def from_definition(
    definition: Mapping[str, Any], legend: Iterable[Look | Mapping[str, Any]] = ()
) -> Game:
    """The game that `Game.definition` described. Pass its `legend` too if it is to be drawn."""
    from fairtick_games.kinds import KINDS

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
    from fairtick_games.kinds import KINDS

    for kind in KINDS.values():
        kind.load_engine()
    for entry in bridge.GAME_ENTRIES:
        entry.load()
