"""The memory of rolling-horizon evolution."""

from typing import Annotated

from fairtick_agents.search.layout import Search
from fairtick_games.core.records import Array, Record, UInt8, record

MAX_POPULATION = 1000
MAX_LENGTH = 1000


@record
class Plan(Record):
    fitness: float
    choices: Annotated[Array[UInt8], MAX_LENGTH]


@record
class Generation(Record):
    plans: Annotated[Array[Plan], MAX_POPULATION]


@record
class Horizon(Search):
    size: int
    length: int
    shift_buffer: bool
    generation: int  # its lowest bit says which of the two is being evaluated
    evaluated: int
    best: int  # in the generation being evaluated
    generations: Annotated[Array[Generation], 2]
