"""The memory of the tree search, and of the policies and evaluations that it can use."""

from enum import IntEnum
from typing import Annotated

from fairtick_agents.search.layout import Arena, Search
from fairtick_games.core.layout import MAX_ACTIONS, MAX_TYPES, Survey
from fairtick_games.core.records import Array, Int32, Record, UInt8, record

MAX_NODES = 1 << 21
MAX_DEPTH = 1000
MAX_GRID_CELLS = 1 << 16
POPULATION = 4


class Policy(IntEnum):
    UNIFORM = 0
    SOFTMAX = 1
    FIELD = 2


class Evaluation(IntEnum):
    SCORE = 0
    KNOWLEDGE = 1


class Scaling(IntEnum):
    """Which bounds bring a child's mean value into [0, 1]."""

    PARENT = 0
    SHARED = 1
    NONE = 2


@record
class Bounds(Record):
    low: float
    high: float


@record
class Node(Record):
    total: float
    bounds: Bounds
    snapshot: int
    visits: Int32
    children: Int32  # the first of a row with one node per action, or 0
    tried: Int32


@record
class Feature(Record):
    """The nearest sprite of one type. Positions and distances are in cells."""

    type: Int32
    category: Int32
    x: Int32
    y: Int32
    distance: float


@record
class Features(Record):
    avatar_x: int
    avatar_y: int
    count: int
    items: Annotated[Array[Feature], MAX_TYPES]


@record
class Lore(Record):
    """What is known of one type."""

    events: int
    events_before: int  # as the running simulation began
    total_gain: float
    root_distance: float  # 0 if the root has no such sprite
    bumps: int  # events of the avatar itself that left it where it was
    passes: int  # and those that did not
    featured: bool


@record
class Knowledge(Record):
    lethal_repels: bool
    root_score: int
    largest_gain: float
    featured_count: int
    featured: Annotated[Array[UInt8], MAX_TYPES]  # the types that have been features, in order
    lore: Annotated[Array[Lore], MAX_TYPES]


@record
class Softmax(Record):
    """A (1+1) evolution strategy over a weight for each type and action."""

    first_noise: float
    noise: float
    best_fitness: float
    type_count: int  # how many of the featured types have weights
    best: Annotated[Array[float], MAX_TYPES * MAX_ACTIONS]
    candidate: Annotated[Array[float], MAX_TYPES * MAX_ACTIONS]


@record
class Individual(Record):
    fitness: float
    noise: float
    action_weight: float
    weights: Annotated[Array[float], MAX_TYPES]


@record
class Field(Record):
    """A (4+1) evolution strategy over the heights of the types' fields."""

    clipped: bool
    one_per_category: bool
    noise_factor: float
    block_size: int  # rollouts per mutant
    span: float  # the mean of the level's two sides; 0 before the first move
    type_count: int
    rollouts: int
    generation: int
    parents: Annotated[Array[Int32], 2]
    mutant: Individual
    members: Annotated[Array[Individual], POPULATION]


@record
class Route(Record):
    """Scratch space for finding a path."""

    queue: Annotated[Array[Int32], MAX_GRID_CELLS]
    marks: Annotated[Array[UInt8], MAX_GRID_CELLS]
    first_choices: Annotated[Array[UInt8], MAX_GRID_CELLS]


@record
class TreeSearch(Search):
    policy: int
    evaluation: int
    scaling: int
    closed_loop: bool
    manhattan: bool
    depth_limit: int
    exploration: float
    pathfinding_from: int  # the tick from which paths come before search; 0 for never

    shared_bounds: Bounds
    node_count: int
    slots: Annotated[Array[float], MAX_ACTIONS]  # a rollout policy's odds for each action
    path: Annotated[Array[Int32], MAX_DEPTH + 1]
    features: Features
    knowledge: Knowledge
    softmax: Softmax
    field: Field
    report: Survey
    route: Route
    nodes: Annotated[Array[Node], MAX_NODES]
    arena: Arena
