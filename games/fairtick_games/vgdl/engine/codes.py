"""The numbers that stand for the words of VGDL. Definitions carry their names, never values."""

from enum import IntEnum, auto

NO_TYPE = -1
UNHELD_RESOURCE = 255
"""Stands for a resource name that no type has, so that nobody ever holds any."""


class Action(IntEnum):
    """Directions come in the order in which VGDL draws them: up, left, down, right."""

    NIL = 0
    UP = 1
    LEFT = 2
    DOWN = 3
    RIGHT = 4
    USE = 5


class Behaviour(IntEnum):
    """What a sprite does in its update. Classes that differ only in defaults share one.

    The engine tells the four groups, and the vehicles, by their first members.
    """

    DRIFT = 0
    RANDOM_MISSILE = auto()
    FLICKER = auto()
    SPREADER = auto()
    WALKER = auto()
    WALKER_JUMPER = auto()

    SPAWNER = auto()
    RANDOM_BOMBER = auto()
    RANDOM_MISSILE_BOMBER = auto()
    MULTI_SPAWNER = auto()

    WANDERER = auto()
    CHASER = auto()
    SIGHT_CHASER = auto()
    ALTERNATE_CHASER = auto()
    PATH_CHASER = auto()
    PATH_HUNTER = auto()

    MOVING_AVATAR = auto()
    NULL_AVATAR = auto()
    FLAK_AVATAR = auto()
    ORIENTED_AVATAR = auto()
    SHOOT_ONLY_AVATAR = auto()
    MISSILE_AVATAR = auto()
    ONGOING_AVATAR = auto()
    TURNING_AVATAR = auto()
    PLATFORMER_AVATAR = auto()
    WIZARD_AVATAR = auto()
    BIRD_AVATAR = auto()
    LANDER_AVATAR = auto()
    SPACESHIP_AVATAR = auto()
    CAR_AVATAR = auto()
    AIMED_AVATAR = auto()


class Effect(IntEnum):
    """VGDL's effect names in capitals. Each group is run by the module of its name.

    The engine tells the groups by their first members, so add an effect at the end of one.
    """

    # effects_motion
    STEP_BACK = 0
    UNDO_ALL = auto()
    BOUNCE_FORWARD = auto()
    PULL_WITH_IT = auto()
    TELEPORT_TO_EXIT = auto()
    WRAP_AROUND = auto()
    TURN_AROUND = auto()
    REVERSE_DIRECTION = auto()
    FLIP_DIRECTION = auto()
    ATTRACT_GAZE = auto()
    ALIGN = auto()
    SET_SPEED_FOR_ALL = auto()
    INCREASE_SPEED_TO_ALL = auto()
    DECREASE_SPEED_TO_ALL = auto()
    HALF_SPEED = auto()
    WATER_PHYSICS = auto()
    WALL_STOP = auto()
    BOUNCE_DIRECTION = auto()
    WALL_BOUNCE = auto()
    WALL_REVERSE = auto()

    # effects_killing
    KILL_SPRITE = auto()
    KILL_BOTH = auto()
    KILL_ALL = auto()
    KILL_IF_ALIVE = auto()
    KILL_IF_HAS_MORE = auto()
    KILL_IF_HAS_LESS = auto()
    KILL_IF_OTHER_HAS_MORE = auto()
    KILL_IF_FROM_ABOVE = auto()
    KILL_IF_FRONTAL = auto()
    KILL_IF_NOT_FRONTAL = auto()
    KILL_IF_FAST = auto()
    KILL_IF_SLOW = auto()
    KILL_IF_NOT_UPRIGHT = auto()

    # effects_spawning
    SPAWN = auto()
    SPAWN_IF_HAS_MORE = auto()
    SPAWN_IF_HAS_LESS = auto()
    SPAWN_BEHIND = auto()
    SPAWN_ABOVE = auto()
    SPAWN_LEFT = auto()
    SPAWN_BELOW = auto()
    SPAWN_RIGHT = auto()
    SPAWN_IF_COUNTER_SUB_TYPES = auto()
    CLONE_SPRITE = auto()
    UPDATE_SPAWN_TYPE = auto()

    # effects_transforming
    TRANSFORM_TO = auto()
    TRANSFORM_TO_ALL = auto()
    TRANSFORM_TO_RANDOM_CHILD = auto()
    TRANSFORM_IF_COUNT = auto()
    TRANSFORM_TO_SINGLETON = auto()

    # effects_holdings
    COLLECT_RESOURCE = auto()
    COLLECT_RESOURCE_IF_HELD = auto()
    CHANGE_RESOURCE = auto()
    ADD_HEALTH_POINTS = auto()
    ADD_HEALTH_POINTS_TO_MAX = auto()
    SUBTRACT_HEALTH_POINTS = auto()
    REMOVE_SCORE = auto()

    # effects
    SHIELD_FROM = auto()
    ADD_TIMER = auto()


class Payment(IntEnum):
    """Which of its score changes a run of an effect has earned."""

    NOTHING = 0
    SCORE = auto()
    SCORE_IF_KILLED = auto()


class Termination(IntEnum):
    SPRITE_COUNTER = 0
    SPRITE_COUNTER_MORE = auto()
    MULTI_SPRITE_COUNTER = auto()
    MULTI_SPRITE_COUNTER_SUB_TYPES = auto()
    TIMEOUT = auto()
    STOP_COUNTER = auto()


class NoteKey(IntEnum):
    """Keys of a sprite's notes. Below these, a key is a resource and its value the amount held."""

    PEAK_HEALTH = 256
    QUARRY = 257
    GOAL = 258
    LAST_CAST = 259
    MISSILE = 512  # plus the position in the type's list
    LAST_PULL = 1024  # plus the interaction's number
