"""The memory of the multi-objective searches."""

from enum import IntEnum
from typing import Annotated

from fairtick_agents.search.layout import Arena, Search
from fairtick_games.core.layout import MAX_ACTIONS, MAX_OBJECTIVES
from fairtick_games.core.records import Array, Int32, Record, record

MAX_DEPTH = 256
MAX_NODES = 1 << 18
TABLE_SIZE = 2 * MAX_NODES
MAX_POINTS = 1 << 21
MAX_POPULATION = 256


@record
class Vector(Record):
    """Objectives that a game lacks are 1, which changes neither dominance nor hypervolume."""

    values: Annotated[Array[float], MAX_OBJECTIVES]


class Question(IntEnum):
    """What a search can ask its judge about the state in a model."""

    BEGIN = 0  # this is the root: set `weights`
    REWARD = 1  # set `reward`
    IS_HOPELESS = 2


@record
class Judge(Record):
    """Turns states into rewards. It is all that a search knows about the kind of game."""

    entry: int  # the address of the entry point that answers a `Question`
    objective_count: int
    weights: Vector
    reward: Vector


@record
class Point(Record):
    reward: Vector
    choice: Int32  # the root action that found it
    next: Int32


@record
class Corner(Record):
    x: float
    y: float


@record
class Fronts(Record):
    """A front is a list of points, by falling last objective. Point 0 ends every list."""

    used: int
    free: int
    points: Annotated[Array[Point], MAX_POINTS]
    staircase: Annotated[Array[Corner], MAX_POINTS]


@record
class Front(Record):
    first: Int32


class Rule(IntEnum):
    """How the move is chosen."""

    WEIGHTED_SUM = 0
    EUCLIDEAN = 1
    MOST_VISITED = 2


@record
class VectorSearch(Search):
    judge: int  # its address
    macro_ticks: int
    depth_limit: int
    rule: int

    best: Front  # of everything evaluated
    fronts: Fronts


class Worth(IntEnum):
    """The exploitation term of the selection rule."""

    HYPERVOLUME = 0
    HYPERVOLUME_PER_VISIT = 1
    HYPERVOLUME_PER_PARENT_VISIT = 2
    MEAN_WEIGHTED_SUM = 3


@record
class Node(Record):
    worth: float  # the hypervolume of `front`, or the total of the weighted sums
    visits: Int32
    untried: Int32  # a mask of choices
    front: Front
    terminal: bool
    dropped: bool
    children: Annotated[Array[Int32], MAX_ACTIONS]  # 0 for one that was pruned
    snapshot: int
    key: int


@record
class VectorTree(VectorSearch):
    worth: int
    exploration: float
    transpositions: bool
    pruning: bool

    prunes_now: bool
    node_count: int
    first_choice: int
    path_length: int
    path: Annotated[Array[Int32], MAX_DEPTH + 1]
    table: Annotated[Array[Int32], TABLE_SIZE]
    nodes: Annotated[Array[Node], MAX_NODES]
    arena: Arena


@record
class Individual(Record):
    reward: Vector
    layer: int
    crowding: float
    sort_key: float
    genes: Annotated[Array[float], MAX_DEPTH]  # each rounds down to a choice


@record
class Evolution(VectorSearch):
    size: int

    evaluated: int  # parents first, then offspring
    order: Annotated[Array[Int32], 2 * MAX_POPULATION + 1]
    individuals: Annotated[Array[Individual], 2 * MAX_POPULATION + 1]
