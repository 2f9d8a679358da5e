"""The memory of the pilot's beam search."""

from enum import IntEnum
from typing import Annotated

from fairtick_agents.search.layout import Search
from fairtick_agents.search.pick_ups import MAX_STOPS, PickUp
from fairtick_games.core.layout import STATUS_SIZE
from fairtick_games.core.records import Array, Int16, Int32, Record, UInt8, record, size_of
from fairtick_games.ptsp.engine.layout import MAX_WAYPOINTS, Action, Ship
from fairtick_games.ptsp.flood import MAX_CELLS, STEP_COUNT

MAX_TICKS = MAX_WAYPOINTS * 800
MAX_WIDTH = 1 << 13  # a layer is chosen in one piece, which must be short beside a move
ACTION_COUNT = len(Action)
MAX_CHILDREN = MAX_WIDTH * ACTION_COUNT
TRAIL_LENGTH = 1 << 25
SLOT_COUNT = 1 << 18
BIN_COUNT = 1024
DURATION_COUNT = 64


@record
class Weights(Record):
    time: float
    fuel: float
    damage: float


@record
class Aim(Record):
    """The cell up to which the shortest path from some cell runs nearly straight."""

    column: Int16
    row: Int16
    edition: UInt8  # of the chart for which it was worked out
    is_stop: bool


@record
class Stop(PickUp):
    """A pick-up, and the way to it."""

    cell: int
    distances: int  # an address, as is the next
    arrivals: int
    aims: Annotated[Array[Aim], MAX_CELLS]  # worked out when first needed


@record
class Step(Record):
    across: int
    down: int
    length: float


@record
class Duration(Record):
    """How a point mass with drag responds over so many ticks."""

    ticks: float
    kept: float  # the share of a velocity that is left
    drift: float  # how far a unit of velocity carries
    # The controllability Gramian.
    speed_speed: float
    speed_place: float
    per_place_place: float


@record
class Chart(Record):
    """The map, and the route in hand."""

    edition: int  # rises with each survey
    columns: int
    rows: int
    lava: int  # the address of each cell's share of it
    steps: Annotated[Array[Step], STEP_COUNT]
    durations: Annotated[Array[Duration], DURATION_COUNT]
    route_length: int
    route: Annotated[Array[UInt8], MAX_STOPS]
    stops: Annotated[Array[Stop], MAX_STOPS]


@record
class Pose(Record):
    ship: Ship
    burned: int  # ticks of thrust so far


@record
class Track(Record):
    """A flight, by tick. It is neutral after its `end`."""

    start: int  # the tick of the first pose
    end: int
    actions: Annotated[Array[UInt8], MAX_TICKS + 1]
    poses: Annotated[Array[Pose], MAX_TICKS + 2]


@record
class Snapshot(Record):
    """A state without its events."""

    bytes: Annotated[Array[UInt8], STATUS_SIZE + size_of(Ship)]


@record
class Node(Record):
    snapshot: Snapshot
    burned: Int32
    place: Int32  # on the route, of the first stop that is left
    nearest: Int32  # the tick of the guide's nearest pose
    trail: Int32  # its parent's entry in the trail, times ACTION_COUNT, plus its own action
    beyond: float  # the length of the route after that stop


@record
class Layer(Record):
    """The flights of one duration."""

    count: int
    ranks: Annotated[Array[float], MAX_CHILDREN]
    nodes: Annotated[Array[Node], MAX_CHILDREN]


@record
class Slot(Record):
    key: Int32  # of a cell of the state space, in one layer
    node: Int32


@record
class Style(Record):
    """How one pass searches. Prices are in units of the weighted cost."""

    width: int
    held_ticks: int
    pixel_cell: float  # the sides of the cells in which only the best flight is kept
    speed_cell: float
    heading_cell: float
    pixel_price: float  # of what is left to fly
    fuel_price: float
    damage_price: float
    pull: float  # towards the guide, for each square pixel


class Phase(IntEnum):
    APPROACH = 0  # along the track being flown, to the root
    EXPAND = 1
    TRACE = 2  # along the track that was found, to note its poses


@record
class Beam(Search):
    weights: Weights
    style: Style
    track: int  # an address: of the track to approach along, or to trace
    guide: int  # an address: of the track to polish; or 0, to explore the chart's route
    root_tick: int
    last_tick: int

    phase: int
    origin: Snapshot  # the state in which the pass began
    cursor: Snapshot  # of an approach or a trace
    tick: int  # of the parents
    depth: int
    expanded: int
    parent_count: int
    first_entry: int  # the parents' place in the trail
    salt: int
    slot_mask: int

    best_trail: int
    best_end: int
    best_cost: float  # infinite until a flight is complete

    parents: Annotated[Array[Int32], MAX_WIDTH]
    bins: Annotated[Array[Int32], BIN_COUNT]
    slots: Annotated[Array[Slot], SLOT_COUNT]
    layers: Annotated[Array[Layer], 2]
    trail: Annotated[Array[Int32], TRAIL_LENGTH]
    chart: Chart
