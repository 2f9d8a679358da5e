"""The memory of open-loop expectimax tree search."""

from typing import Annotated

from fairtick_agents.search.layout import Search
from fairtick_games.core.records import Array, Int32, Record, record

MAX_NODES = 1 << 20
MAX_DEPTH = 4096
MAX_TABOO = 256


@record
class Node(Record):
    value: float
    total: float  # of the simulations that ended here
    ends: Int32
    visits: Int32
    children: Int32  # the first of a row with one node per action, or 0
    taboo: bool


@record
class Tree(Record):
    count: int
    nodes: Annotated[Array[Node], MAX_NODES]


@record
class Expectimax(Search):
    exploration: float
    epsilon: float
    taboo_length: int
    taboo_penalty: float
    reuse: bool
    positions: Annotated[Array[int], MAX_TABOO]
    path: Annotated[Array[Int32], MAX_DEPTH + 1]
    # Moves use them in turn, so that one can inherit from the last.
    trees: Annotated[Array[Tree], 2]
