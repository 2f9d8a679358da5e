"""VGDL's effects: each one's parameters, and what the loader must know about what it does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Any

from fairtick_games.vgdl.engine.codes import Effect


class Trait(Flag):
    """Sprites are kept fixed unless an effect is marked here as changing them."""

    NONE = 0
    NO_FIRST = auto()  # it works without a first sprite
    NEEDS_SECOND = auto()
    MOVES_FIRST = auto()  # position, orientation or speed
    MOVES_SUBJECT = auto()
    CHANGES_FIRST = auto()  # resources or health
    CHANGES_SECOND = auto()
    CHANGES_SUBJECT = auto()
    MAKES_SUBJECT = auto()
    MAKES_REPLACEMENT = auto()


@dataclass(frozen=True)
class EffectWord:
    traits: Trait = Trait.NONE
    parameters: Mapping[str, str] = field(default_factory=dict)
    """Each word, and the field of `Interaction` that it fills."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    optional: tuple[str, ...] = ()
    """The fields among `TYPE_FIELDS` that may be left out."""

    @property
    def required(self) -> dict[str, str]:
        wanted = set(TYPE_FIELDS) - set(self.optional)
        return {word: name for word, name in self.parameters.items() if name in wanted}


TYPE_FIELDS = ("subject", "replacement", "counted", "resource")
COMMON_PARAMETERS = {
    "scoreChange": "score",
    "counter": "counter",
    "counterElse": "counter_else",
    "repeat": "_repeat",
}
TIMER_PARAMETERS = {"timer": "delay", "repeating": "repeating", "nextExecution": "_next_execution"}

_SUBJECT = {"stype": "subject"}
_THRESHOLD = {"resource": "resource", "limit": "limit"}
_SPAWN = {**_SUBJECT, "prob": "probability"}
_TRANSFORM = {**_SUBJECT, "killSecond": "kill_second", "forceOrientation": "force_orientation"}
_HEAL = {"value": "value", "killSecond": "kill_second"}
_SPEED = {**_SUBJECT, "value": "amount"}

_paired = EffectWord(Trait.NEEDS_SECOND)
_moving = EffectWord(Trait.MOVES_FIRST)
_MOVED_BY_SECOND = Trait.MOVES_FIRST | Trait.NEEDS_SECOND
_deflecting = EffectWord(_MOVED_BY_SECOND)
_speed_test = EffectWord(Trait.NEEDS_SECOND, {"limspeed": "amount"}, {"amount": 1})
_speed_change = EffectWord(Trait.NO_FIRST | Trait.MOVES_SUBJECT, _SPEED, {"amount": 0.1})
_beside = EffectWord(Trait.MAKES_SUBJECT | Trait.NEEDS_SECOND, {**_SPAWN, "stepBack": "step_back"})
_COLLECTING = Trait.NEEDS_SECOND | Trait.CHANGES_SECOND
_MAKES_EITHER = Trait.MAKES_SUBJECT | Trait.MAKES_REPLACEMENT

EFFECTS = {
    Effect.STEP_BACK: EffectWord(parameters={"pixelPerfect": "pixel_perfect"}),
    Effect.UNDO_ALL: EffectWord(Trait.NO_FIRST, {"notStype": "spared"}),
    Effect.BOUNCE_FORWARD: _deflecting,
    Effect.PULL_WITH_IT: EffectWord(_MOVED_BY_SECOND, {"pixelPerfect": "pixel_perfect"}),
    Effect.TELEPORT_TO_EXIT: _deflecting,
    Effect.WRAP_AROUND: EffectWord(Trait.MOVES_FIRST, {"offset": "amount"}),
    Effect.TURN_AROUND: _moving,
    Effect.REVERSE_DIRECTION: _moving,
    Effect.FLIP_DIRECTION: _moving,
    Effect.ATTRACT_GAZE: EffectWord(_MOVED_BY_SECOND, {"prob": "probability", "align": "align"}),
    Effect.ALIGN: EffectWord(_MOVED_BY_SECOND, {"orient": "orient"}),
    Effect.SET_SPEED_FOR_ALL: EffectWord(_speed_change.traits, _SPEED),
    Effect.INCREASE_SPEED_TO_ALL: _speed_change,
    Effect.DECREASE_SPEED_TO_ALL: _speed_change,
    Effect.HALF_SPEED: _moving,
    Effect.WATER_PHYSICS: _moving,
    Effect.WALL_STOP: _deflecting,
    Effect.BOUNCE_DIRECTION: EffectWord(
        _MOVED_BY_SECOND, {"maxBounceAngleDeg": "amount"}, {"amount": 60}
    ),
    Effect.WALL_BOUNCE: _deflecting,
    Effect.WALL_REVERSE: _deflecting,
    Effect.KILL_SPRITE: EffectWord(),
    Effect.KILL_BOTH: _paired,
    Effect.KILL_ALL: EffectWord(Trait.NO_FIRST, _SUBJECT),
    Effect.KILL_IF_ALIVE: _paired,
    Effect.KILL_IF_HAS_MORE: EffectWord(parameters=_THRESHOLD),
    Effect.KILL_IF_HAS_LESS: EffectWord(parameters=_THRESHOLD),
    Effect.KILL_IF_OTHER_HAS_MORE: EffectWord(_COLLECTING, {**_THRESHOLD, "subtract": "subtract"}),
    Effect.KILL_IF_FROM_ABOVE: _paired,
    Effect.KILL_IF_FRONTAL: _paired,
    Effect.KILL_IF_NOT_FRONTAL: _paired,
    Effect.KILL_IF_FAST: _speed_test,
    Effect.KILL_IF_SLOW: _speed_test,
    Effect.KILL_IF_NOT_UPRIGHT: EffectWord(),
    Effect.SPAWN: EffectWord(Trait.MAKES_SUBJECT, _SPAWN),
    Effect.SPAWN_IF_HAS_MORE: EffectWord(
        Trait.MAKES_SUBJECT | Trait.CHANGES_FIRST, {**_SPAWN, **_THRESHOLD, "spend": "spend"}
    ),
    Effect.SPAWN_IF_HAS_LESS: EffectWord(Trait.MAKES_SUBJECT, {**_SPAWN, **_THRESHOLD}),
    Effect.SPAWN_BEHIND: EffectWord(_beside.traits, _SPAWN),
    Effect.SPAWN_ABOVE: _beside,
    Effect.SPAWN_LEFT: _beside,
    Effect.SPAWN_BELOW: _beside,
    Effect.SPAWN_RIGHT: _beside,
    Effect.SPAWN_IF_COUNTER_SUB_TYPES: EffectWord(
        _MAKES_EITHER,
        {
            **_SUBJECT,
            "estype": "replacement",
            "stypeCount": "counted",
            "limit": "limit",
            "subTypesNum": "populated_types",
        },
    ),
    Effect.CLONE_SPRITE: EffectWord(),
    Effect.UPDATE_SPAWN_TYPE: EffectWord(
        Trait.NO_FIRST | Trait.MAKES_REPLACEMENT, {"spawnPoint": "subject", "stype": "replacement"}
    ),
    Effect.TRANSFORM_TO: EffectWord(Trait.MAKES_SUBJECT, _TRANSFORM),
    Effect.TRANSFORM_TO_ALL: EffectWord(
        Trait.NO_FIRST | Trait.MAKES_REPLACEMENT, {**_TRANSFORM, "stypeTo": "replacement"}
    ),
    Effect.TRANSFORM_TO_RANDOM_CHILD: EffectWord(parameters=_TRANSFORM),
    Effect.TRANSFORM_IF_COUNT: EffectWord(
        _MAKES_EITHER,
        {
            **_TRANSFORM,
            "estype": "replacement",
            "stypeCount": "counted",
            "geq": "at_least",
            "leq": "at_most",
        },
        optional=("replacement",),
    ),
    Effect.TRANSFORM_TO_SINGLETON: EffectWord(
        _MAKES_EITHER,
        {**_SUBJECT, "stype_other": "replacement", "takeOrientation": "take_orientation"},
    ),
    Effect.COLLECT_RESOURCE: EffectWord(
        _COLLECTING, {"killResource": "kill_resource"}, {"kill_resource": True}
    ),
    Effect.COLLECT_RESOURCE_IF_HELD: EffectWord(
        _COLLECTING,
        {"heldResource": "resource", "value": "value", "killResource": "kill_resource"},
        {"kill_resource": True},
    ),
    Effect.CHANGE_RESOURCE: EffectWord(
        Trait.CHANGES_FIRST,
        {"resource": "resource", "value": "value", "killResource": "kill_resource"},
    ),
    Effect.ADD_HEALTH_POINTS: EffectWord(Trait.CHANGES_FIRST, _HEAL),
    Effect.ADD_HEALTH_POINTS_TO_MAX: EffectWord(Trait.CHANGES_FIRST, _HEAL),
    Effect.SUBTRACT_HEALTH_POINTS: EffectWord(
        Trait.NO_FIRST | Trait.CHANGES_FIRST | Trait.CHANGES_SUBJECT,
        {**_SUBJECT, "value": "value", "limit": "limit", "scoreChangeIfKilled": "score_if_killed"},
        optional=("subject",),
    ),
    Effect.REMOVE_SCORE: EffectWord(
        Trait.NO_FIRST, {**_SUBJECT, "killSecond": "kill_second"}, optional=("subject",)
    ),
    Effect.SHIELD_FROM: EffectWord(parameters={**_SUBJECT, "ftype": "_effect"}),
    Effect.ADD_TIMER: EffectWord(Trait.NO_FIRST, {**TIMER_PARAMETERS, "ftype": "_effect"}),
}


def word_for(effect: Effect) -> str:
    """The name as files write it, such as killIfHasMore."""
    first, *rest = effect.name.lower().split("_")
    return first + "".join(part.capitalize() for part in rest)


EFFECT_NAMES = {word_for(effect): effect for effect in Effect}
