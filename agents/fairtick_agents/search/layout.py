"""The memory that every search has, and a store of snapshots for those that keep states."""

from typing import Annotated

from fairtick_games.core.layout import MAX_ACTIONS, Generator
from fairtick_games.core.records import Array, Int8, Record, UInt8, record

ARENA_BYTES = 1 << 27
HUGE = 1e7
"""What a win adds to a value, and a loss takes from it."""


@record
class Choice(Record):
    code: UInt8
    x: Int8  # the direction that its name suggests, or (0, 0)
    y: Int8


@record
class Search(Record):
    chance: Generator
    seat: int
    action_count: int
    actions: Annotated[Array[Choice], MAX_ACTIONS]
    moves_made: int  # since the list of actions last changed
    calls_left: int
    iterations: int
    deepest: int
    merits: Annotated[Array[float], MAX_ACTIONS]  # of the actions, for `best_choice`
    answer: int  # an index into `actions`
    fresh: bool  # no slice has run for this move yet
    finished: bool  # more time would change nothing


@record
class Arena(Record):
    used: int
    bytes: Annotated[Array[UInt8], ARENA_BYTES]
