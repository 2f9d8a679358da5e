"""The memory of a game of Deep Sea Treasure. All that changes is in the common status."""

from enum import IntEnum
from typing import Annotated

from fairtick_games.core.layout import Model
from fairtick_games.core.records import Array, record

MAX_SIDE = 100
MAX_MOVES = 100
FLOOR = -1.0
WATER = 0.0


class Action(IntEnum):
    NIL = 0
    UP = 1
    RIGHT = 2
    DOWN = 3
    LEFT = 4


@record
class Sea(Model):
    cells: Annotated[Array[float], MAX_SIDE * MAX_SIDE]  # FLOOR, WATER or a treasure's value
