"""The part of a game's memory that is the same in every game, and so is all that a search sees."""

from enum import IntEnum
from typing import Annotated

from fairtick_games.core.records import (
    Array,
    Int8,
    Int32,
    Record,
    UInt8,
    offset_of,
    record,
    size_of,
)

MAX_PLAYERS = 2
MAX_ACTIONS = 8
MAX_ACTION_LISTS = 32
MAX_OBJECTIVES = 3
MAX_EVENTS = 256
MAX_TYPES = 256
MAX_SIGHTINGS = 10_240

NEUTRAL = 0
"""The code of the action that does nothing. A code is an index into `Game.action_names`."""

KEEP_CHANCE = -1
"""In place of a seed: let the game's generator run on."""
SEED_MASK = (1 << 48) - 1


class Outcome(IntEnum):
    NONE = 0
    WIN = 1
    LOSS = 2


class Category(IntEnum):
    """What kind of thing a sprite is, as far as an agent is told."""

    AVATAR = 0
    RESOURCE = 1
    PORTAL = 2
    NPC = 3
    IMMOVABLE = 4
    FROM_AVATAR = 5
    MOVABLE = 6


ALL_CATEGORIES = (1 << len(Category)) - 1
"""A survey request is a mask of categories, to which the two below may be added."""
NO_SCENERY = 1 << len(Category)
"""Lets the survey leave out sprites that are the same in every state."""
HIDING_SHIFT = 8
"""`1 << HIDING_SHIFT + seat` leaves out what is hidden from that seat."""


class Operation(IntEnum):
    """What an engine's one entry point can be asked to do. See `core.model`."""

    START = 0
    ADVANCE = 1
    MEASURE = 2
    SAVE = 3
    RESTORE = 4
    SURVEY = 5
    FINGERPRINT = 6


@record
class Generator(Record):
    state: int


@record
class Player(Record):
    score: int
    x: Int32
    y: Int32
    outcome: Int8
    action_list: UInt8  # which of `Model.action_lists` is open to it; 0 is the empty one
    action: UInt8  # set before a tick; afterwards, the action that took effect


@record
class Event(Record):
    """A collision of an avatar, or of something that it made, with another sprite."""

    active_id: Int32
    passive_id: Int32
    x: Int32
    y: Int32
    active_type: UInt8
    passive_type: UInt8
    from_avatar: bool


@record
class Status(Record):
    """How a game stands. Every snapshot starts with this, followed by the last tick's events."""

    over: bool
    overloaded: bool  # the game outgrew a limit of its engine, which ended it
    tick: Int32
    chance: Generator
    players: Annotated[Array[Player], MAX_PLAYERS]
    objectives: Annotated[Array[float], MAX_OBJECTIVES]
    event_count: int


@record
class ActionList(Record):
    count: int
    codes: Annotated[Array[UInt8], MAX_ACTIONS]


@record
class Model(Status):
    """A forward model. It holds one state at a time; all other states are snapshots."""

    events: Annotated[Array[Event], MAX_EVENTS]
    engine: int  # the address of the entry point that carries out an `Operation`
    steps: int
    player_count: int
    max_ticks: int
    columns: int
    rows: int
    block: int  # the side of a cell, in the unit of positions
    action_lists: Annotated[Array[ActionList], MAX_ACTION_LISTS]


@record
class Sighting(Record):
    type: Int32
    x: Int32
    y: Int32
    category: Int32
    id: Int32


@record
class AvatarReport(Record):
    alive: bool
    type: Int32
    x: Int32
    y: Int32
    facing_x: float
    facing_y: float
    speed: float
    health: int
    max_health: int
    health_limit: int
    resources: Annotated[Array[Int32], MAX_TYPES]


@record
class Survey(Record):
    """Sprites by type, then age. `avatars` is filled only when that category is asked for."""

    count: int
    avatars: Annotated[Array[AvatarReport], MAX_PLAYERS]
    sightings: Annotated[Array[Sighting], MAX_SIGHTINGS]


@record
class Canvas(Record):
    """Stands for a byte array of types by rows by columns, which is never this large."""

    cells: Annotated[Array[UInt8], 1 << 30]


STATUS_SIZE = offset_of(Model, "events")
EVENT_SIZE = size_of(Event)
