"""The memory of the portfolio's two compiled searches."""

from enum import IntEnum
from typing import Annotated

from fairtick_agents.search.layout import Search
from fairtick_games.core.layout import MAX_ACTIONS, MAX_TYPES, Generator, Survey
from fairtick_games.core.records import Array, Int32, Record, UInt8, UInt16, record

NODE_BITS = 23
MAX_NODES = 1 << NODE_BITS
MAX_DEPTH = 2047
MAX_KEY = (1 << 16) - 1
TALLY_BITS = 24
VISIT_SLOTS = 1 << 14
TRAIL_SLOTS = 1 << 16
SNAPSHOT_UNIT = 64
SNAPSHOT_BYTES = 640 << 20
MAX_HORIZON = 128
STACK_BYTES = 1 << 27
QUEUES = 3
LARGEST_SNAPSHOT = 1 << 24


class Technique(IntEnum):
    """What can be left out, to measure what it adds."""

    NOTHING = 0
    THINKING = 1
    TRAIL = 2
    LOOKOUT = 3
    KEPT_PLAN = 4
    WIDENING = 5
    GREED = 6
    SHAPING = 7
    BASELINE = 8


class Stage(IntEnum):
    IDLE_LINE = 0
    KEPT_PLAN = 1
    EXPANDING = 2


@record
class Tally(Record):
    """How often each hash has been met. When two compete for a slot, the older is forgotten."""

    mask: int
    salt: int  # a new one empties the table
    slots: Annotated[Array[int], 1 << TALLY_BITS]


@record
class Queue(Record):
    """A binary heap of priorities, each with a node's number in its lowest bits."""

    count: int
    entries: Annotated[Array[int], MAX_NODES]


@record
class Node(Record):
    value: float  # the discounted rewards on the way here
    progress: float  # the same, not discounted
    parent: Int32
    snapshot: Int32  # in units of `SNAPSHOT_UNIT`; 0 if the state must be played again
    depth: UInt16
    spot: UInt16  # a hash of the avatar's cell and condition
    rank: UInt16  # how far along the trail it has come
    action: UInt8
    ticks: UInt8  # for how long the action is held
    expanded: bool
    pioneer: bool  # the first to make something true


@record
class View(Record):
    """What is seen of one state."""

    fingerprint: int
    score: int
    condition: int  # a hash of the avatar's type and holdings
    place: int  # a hash of its position and facing
    spot: int
    wealth: float
    report: Survey


@record
class Change(Record):
    """What one step did. A novelty is how often the rarest new fact had been met."""

    novelty: int
    tier_novelty: int  # counted only among states of the same score
    cleared: float


@record
class Explorer(Search):
    without: int
    discount: float
    idle_ticks: int  # how far to follow the line of doing nothing
    allowed: int  # a mask of the actions that may come first
    seeks_win: bool
    kept_count: int
    kept: Annotated[Array[UInt8], MAX_DEPTH]
    trail_reached: int
    trail: Annotated[Array[UInt16], TRAIL_SLOTS]  # the rank of each spot

    # Learnt during the match.
    searches: int
    restless: Annotated[Array[bool], MAX_TYPES]  # types that change when the avatar does nothing
    worth: Annotated[Array[float], MAX_TYPES]  # of clearing away one sprite
    visits: Annotated[Array[Int32], VISIT_SLOTS]

    seed: int
    own_chance: Generator
    stage: int
    next_node: int
    turn: int
    node_count: int
    most_nodes: int
    first_score: int
    quiet_ticks: int  # for how long nothing happens if the avatar does nothing
    idle_survival: int
    still: bool  # nothing happens for long, if the avatar does nothing
    pauses: bool  # there are ticks in which nothing happens
    best: int
    best_value: float
    won: bool
    idle_harm: Annotated[Array[float], MAX_DEPTH + 1]
    discounts: Annotated[Array[float], MAX_DEPTH + 1]
    lineage: Annotated[Array[Int32], MAX_DEPTH + 1]
    before: View
    after: View
    change: Change
    tally: Tally
    queues: Annotated[Array[Queue], QUEUES]
    nodes: Annotated[Array[Node], MAX_NODES]
    used: int
    scratch: Annotated[Array[UInt8], LARGEST_SNAPSHOT]
    snapshots: Annotated[Array[UInt8], SNAPSHOT_BYTES + LARGEST_SNAPSHOT]


@record
class Frame(Record):
    snapshot: int
    untried: int  # a mask of actions


@record
class Lookout(Search):
    horizon: int
    most_rounds: int
    calm_rounds: int  # enough, if nothing has killed the avatar

    rounds: int
    round_seed: int
    untried: int  # a mask of the actions that this round still has to try
    deaths: int
    trials: Annotated[Array[int], MAX_ACTIONS]
    risks: Annotated[Array[float], MAX_ACTIONS]  # summed over the trials
    frames: Annotated[Array[Frame], MAX_HORIZON + 2]
    met: Tally
    stack: Annotated[Array[UInt8], STACK_BYTES + LARGEST_SNAPSHOT]
