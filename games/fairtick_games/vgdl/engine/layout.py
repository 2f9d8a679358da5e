"""The memory of a VGDL game.

A `World` holds one level's rules, the state being played, and scratch space. Sprites that can
change only by disappearing are *fixed*: they fill the first slots and snapshots keep just their
fate, one byte each. All others are *live*, and snapshots copy them whole.
"""

from typing import Annotated

from fairtick_games.core.layout import MAX_PLAYERS, MAX_TYPES, Model
from fairtick_games.core.records import (
    Array,
    Int8,
    Int16,
    Int32,
    Record,
    UInt8,
    UInt16,
    record,
)

SPRITE_CAP = 10_000
MAX_CELLS = 50_000
MAX_INTERACTIONS = 1024
MAX_RULES = 1024
MAX_RULE_LINKS = 1 << 18
MAX_ENDINGS = 64
MAX_COUNTERS = 8
MAX_HEAP = 1 << 17
MAX_BUCKETS = 1 << 18
BUCKET_SCALE_BITS = 30  # a pixel times `bucket_scale` is its column or row in this fixed point
PATH_MEMORY = 1 << 24
WORK_LIMIT = 30_000_000
"""Sprites and cells that one tick may visit. Past it the game is overloaded, and ends."""

# An array that has an item for every 16-bit number needs no check of its index.
SLOTS = 1 << 16
NOBODY = 0
"""The slot that ends a list and stands for a missing sprite."""

# The bits of a sprite's fate.
PRESENT = 1
DOOMED = 2  # to be removed at the end of this tick
DEAD = 4  # a killed avatar, which stays on the board
HUNTED = 8  # a chaser may head for where it last stood, so its slot is never used again

FIXED_LAYER = 1
LIVE_LAYER = 2


@record
class Sprite(Record):
    x: Int32
    y: Int32
    previous_x: Int32
    previous_y: Int32
    width: UInt16
    height: UInt16
    slot: UInt16
    type: UInt8
    player: Int8  # negative for nobody's
    bucket: Int32  # 0 for a sprite that is not in the grid
    next_in_bucket: UInt16
    previous_in_bucket: UInt16
    next_of_type: UInt16  # or, for a vacant slot, the next vacant one
    previous_of_type: UInt16
    id: Int32
    facing_x: float
    facing_y: float
    speed: float
    rotation: float
    health: Int32
    spawned: Int32
    move_counter: Int16
    age: Int16  # updates completed
    repeats: Int16
    spawn_type: Int16
    notes: UInt16
    heading: UInt8  # the direction last drawn or pressed, as an `Action`
    fresh: bool
    oriented: bool
    from_avatar: bool
    grounded: bool
    in_water: bool


@record
class Note(Record):
    """Something that few sprites have to remember, such as a resource. See `NoteKey`."""

    key: UInt16
    next: UInt16
    value: Int32


@record
class Population(Record):
    """The instances of exactly one type, oldest first."""

    first: UInt16
    last: UInt16
    count: UInt16
    dead: UInt16


@record
class TypeList(Record):
    count: Int32
    items: Annotated[Array[Int16], MAX_TYPES]


@record
class TypeSet(Record):
    fixed_bits: int  # the `bit` of each fixed type
    live: TypeList


@record
class Kind(Record):
    """A sprite type. Fields down to `hidden` are those of `definition.SpriteType`."""

    behaviour: Int32
    cooldown: Int32
    time_to_live: Int32
    limit: Int32
    repeats: Int32
    total: Int32
    max_distance: Int32
    value: Int32
    resource_limit: Int32
    health_limit: Int32
    max_health: Int32
    min_ammo: Int32
    ammo_cost: Int32
    static: bool
    only_active: bool
    stationary: bool
    rotate_in_place: bool
    continuous: bool
    solid: bool
    fleeing: bool
    random_target: bool
    draws_epsilon: bool
    air_steering: bool
    resource: bool
    probability: float
    epsilon: float
    mass: float  # rounded to single precision, as GVGAI does when it divides by it
    weight: float  # the same, unrounded
    gravity: float
    friction: float
    max_speed: float
    jump_strength: float
    ground_speedup: float
    air_slowdown: float
    turn_angle: float
    spawn_facing_x: float
    spawn_facing_y: float
    exit_type: Int32
    hidden: Int32  # a bit per seat

    category: Int32
    action_list: Int32
    action_mask: Int32  # a bit per `Action`
    layer: Int32  # 0 for a type that is in no collision rule
    bit: int  # one of 63, which types share if they must
    last_rule: Int32
    ground_rules: Int32  # where, in `rule_links`, the rules that can ground it start
    playable: bool  # it has a class
    avatar: bool
    ordered: bool  # it is in the type order
    watches_edge: bool
    scenery: bool  # its sprites are fixed and can never be removed
    prototype: Sprite
    partners: TypeSet  # the types that it has a collision rule with
    members: TypeSet  # those of its family that can be present
    rules_against: Annotated[Array[Int32], MAX_TYPES]  # per second type, a start in `rule_links`
    place_in_family: Annotated[Array[UInt8], MAX_TYPES]  # from 1; 0 for an outsider
    family: TypeList
    singletons: TypeList  # the types of which one instance forbids a new one of this type
    subjects: TypeList  # what it spawns, fires or chases
    ammo: TypeList


@record
class Interaction(Record):
    """An effect with its parameters. Most fields are those of `definition.Interaction`."""

    effect: Int32
    number: Int32
    needs_first: bool
    needs_second: bool
    counts: bool  # it changes a counter
    kill_second: bool
    kill_resource: bool
    subtract: bool
    step_back: bool
    force_orientation: bool
    take_orientation: bool
    pixel_perfect: bool
    align: bool
    orient: bool
    repeating: bool
    subject: Int32
    replacement: Int32
    counted: Int32
    resource: Int32
    limit: Int32
    value: Int32
    spend: Int32
    at_least: Int32
    at_most: Int32
    populated_types: Int32
    delay: Int32
    shielded: Int32
    scheduled: Int32
    probability: float
    amount: float
    score: Annotated[Array[Int32], MAX_PLAYERS]
    score_if_killed: Annotated[Array[Int32], MAX_PLAYERS]
    counter: Annotated[Array[Int32], MAX_COUNTERS]
    counter_else: Annotated[Array[Int32], MAX_COUNTERS]
    spared: Annotated[Array[bool], MAX_TYPES]


@record
class Rule(Record):
    """An interaction bound to the types that trigger it."""

    first: Int16
    second: Int16
    interaction: Int16
    due: Int32  # for a timer: the tick of its first firing


@record
class RuleList(Record):
    count: int
    items: Annotated[Array[Rule], MAX_RULES]


@record
class Ending(Record):
    termination: Int32
    limit: Int32
    populated_types: Int32
    at_least: bool
    by_score: bool
    by_counters: bool
    winners: Int32  # a bit per seat
    counted: TypeList


@record
class Heap(Record):
    count: int
    keys: Annotated[Array[int], MAX_HEAP]


@record
class SlotList(Record):
    count: int
    slots: Annotated[Array[UInt16], SLOTS]


@record
class Placement(Record):
    type: Int32
    x: Int32
    y: Int32
    slot: Int32  # chosen beforehand for a fixed sprite


@record
class Reach(Record):
    """The most buckets by which any sprite of a layer has stuck out of its own."""

    columns: Int16
    rows: Int16


@record
class Progress(Model):
    """The part of the state that has a fixed size."""

    fixed_digest: int
    next_id: Int32
    sprite_count: Int32
    slot_end: Int32
    vacant_slot: Int32
    note_end: Int32
    vacant_note: Int32
    timers_scheduled: Int32
    reach: Annotated[Array[Reach], LIVE_LAYER + 1]
    avatars: Annotated[Array[UInt16], MAX_PLAYERS]
    gate_closed: bool
    # Each of these three lets a tick skip a stage for as long as it stays false.
    census_changed: bool
    edge_crossed: bool
    resting_displaced: bool
    counters: Annotated[Array[Int32], MAX_COUNTERS]
    made_before: Annotated[Array[UInt8], MAX_TYPES // 8]  # a bit per type
    populations: Annotated[Array[Population], MAX_TYPES]


@record
class Paths(Record):
    """First steps of shortest paths, worked out per start cell on first use."""

    sideways_only: bool
    capacity: int  # start cells that fit in `first_steps`
    blocked: Annotated[Array[bool], MAX_CELLS]
    starts: Annotated[Array[Int32], MAX_CELLS]  # which start cell, plus 1, each stretch is for
    frontier: Heap
    first_steps: Annotated[Array[UInt8], PATH_MEMORY]


@record
class World(Progress):
    # Rules: sizes
    type_count: int
    counter_count: int
    ending_count: int
    placement_count: int
    screen_width: int
    screen_height: int
    first_timeout: int
    first_mortal_slot: int
    first_live_slot: int
    bucket_scale: int
    largest_quick_size: int  # up to this, the cells under a sprite's corners show what it meets
    column_mask: int
    row_mask: int
    row_shift: int

    # Scratch: nothing here outlasts a tick
    work: int
    current_key: int
    shield_count: int
    shields: Annotated[Array[Int32], MAX_RULES]
    agenda: Heap
    stirred: SlotList
    doomed: SlotList
    nearby: SlotList
    partners: SlotList
    is_stirred: Annotated[Array[bool], SLOTS]
    is_touching: Annotated[Array[bool], SLOTS]
    last_queued: Annotated[Array[UInt16], SLOTS]

    # State: the parts of varying size
    touching: SlotList  # of every pair that overlaps under some rule, at least one member
    timers: Heap
    fates: Annotated[Array[UInt8], SLOTS]
    sprites: Annotated[Array[Sprite], SLOTS]
    notes: Annotated[Array[Note], SLOTS]

    # The first sprite of each bucket, fixed and live side by side; `restore` rebuilds the live.
    buckets: Annotated[Array[UInt16], 2 * MAX_BUCKETS + 2]

    # Rules: tables
    fixed_bits: Annotated[Array[int], MAX_BUCKETS]  # of the fixed types in each bucket
    updated_types: TypeList
    resting_types: TypeList  # live, but with nothing to do in an update
    order: TypeList
    collision_rules: RuleList
    edge_rules: RuleList
    timer_rules: RuleList
    rule_links: Annotated[Array[Int16], MAX_RULE_LINKS]  # lists of rules, each ended by -1
    kinds: Annotated[Array[Kind], MAX_TYPES]
    interactions: Annotated[Array[Interaction], MAX_INTERACTIONS]
    endings: Annotated[Array[Ending], MAX_ENDINGS]
    placements: Annotated[Array[Placement], SPRITE_CAP]
    paths: Paths
