"""The kinds of game that Fairtick plays. A new kind is a row in `KINDS`.

Import it where it is used: with NumPy it takes a tenth of a second, which most commands can spare.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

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
