"""The memory of an MO-PTSP game, and the constants of its rules."""

from enum import IntEnum
from typing import Annotated

from fairtick_games.core.layout import Model
from fairtick_games.core.records import Array, Record, UInt8, record

MAX_SIDE = 2048
MAX_WAYPOINTS = 50
MAX_CANISTERS = 50

TANK = 5000
WAYPOINT_FUEL = 50
CANISTER_FUEL = 250
FATAL_DAMAGE = 5000
PICK_UP_DISTANCE = 7
PROBE_COUNT = 16
PROBE_RADIUS = 4.5


class Action(IntEnum):
    NIL = 0
    LEFT = 1
    RIGHT = 2
    THRUST = 3
    THRUST_LEFT = 4
    THRUST_RIGHT = 5


class Terrain(IntEnum):
    """What a pixel is. The first four are also the kinds of collision."""

    GROUND = 0
    WALL = 1
    DAMAGING_WALL = 2
    ELASTIC_WALL = 3
    LAVA = 4


class Thing(IntEnum):
    """The type indices of events and sightings."""

    SHIP = 0
    WAYPOINT = 1
    CANISTER = 2


# A byte of `World.pixels` is a terrain, and two hints that let most ticks skip most of the rules.
WALL_BITS = 3
TERRAIN_BITS = 7
NEAR_WALL = 8  # a probe of a ship here may be on a wall or off the map
NEAR_PICK_UP = 16


@record
class Point(Record):
    x: float
    y: float


@record
class Ship(Record):
    """All that changes during a game."""

    x: float
    y: float
    vx: float
    vy: float
    dx: float
    dy: float
    fuel: int
    damage: int
    waypoints: int  # a mask of those collected
    canisters: int
    ticks_left: int
    invulnerable: int
    collision_kind: UInt8  # of the latest collision, however long ago
    collided: bool
    on_lava: bool


@record
class PickUps(Record):
    count: int
    places: Annotated[Array[Point], max(MAX_WAYPOINTS, MAX_CANISTERS)]


@record
class World(Model):
    ship: Ship
    ticks_per_waypoint: int
    start: Point
    probes: Annotated[Array[Point], PROBE_COUNT]
    waypoints: PickUps
    canisters: PickUps
    pixels: Annotated[Array[UInt8], MAX_SIDE * MAX_SIDE]
