"""One level of a VGDL game as plain data: what the loader makes, and what agents are sent.

Every definition is validated here before the engine sees it, whether it came from a file, a
referee or a replay.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from fairtick_games.core.layout import MAX_PLAYERS, Category
from fairtick_games.vgdl.effects import EFFECTS, word_for
from fairtick_games.vgdl.engine import layout
from fairtick_games.vgdl.engine.codes import UNHELD_RESOURCE, Action, Behaviour, Effect, Termination

MAX_SPRITE_TYPES = 250
MAX_SIDE = 1000
MAX_BLOCK = 1000
TICK_LIMIT = 2001
_FIELDS_OF_ANY_EFFECT = (
    *("effect", "score", "counter", "counter_else"),
    *("delay", "repeating", "scheduled", "shielded"),
)


def _by_name(codes: type[IntEnum]) -> tuple[Any, Any]:
    """Names survive a change of the engine's numbering, as stored replays must."""

    def look_up(name: object) -> IntEnum:
        if isinstance(name, codes):
            return name
        if not isinstance(name, str) or name not in codes.__members__:
            raise ValueError(f"not the name of any {codes.__name__}")
        return codes[name]

    return BeforeValidator(look_up), PlainSerializer(lambda code: code.name)


Whole = Annotated[int, Field(ge=-(2**31), lt=2**31)]
Ticks = Annotated[int, Field(ge=0, lt=2**31)]
Real = Annotated[float, Field(ge=-(10**6), le=10**6)]
Positive = Annotated[float, Field(ge=1e-6, le=10**6)]
Index = Annotated[int, Field(ge=0)]
TypeIndexes = Annotated[tuple[Index, ...], Field(max_length=MAX_SPRITE_TYPES)]
Changes = Annotated[tuple[Whole, ...], Field(fail_fast=True)]
Seats = Annotated[tuple[bool, ...], Field(max_length=MAX_PLAYERS)]
Direction = tuple[Literal[-1, 0, 1], Literal[-1, 0, 1]]
BehaviourName = Annotated[Behaviour, *_by_name(Behaviour)]
CategoryName = Annotated[Category, *_by_name(Category)]
ActionName = Annotated[Action, *_by_name(Action)]
EffectName = Annotated[Effect, *_by_name(Effect)]
TerminationName = Annotated[Termination, *_by_name(Termination)]


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SpriteType(Data):
    behaviour: BehaviourName | None = None
    """None for a type without a class, which can have no instances."""
    category: CategoryName = Category.MOVABLE
    family: TypeIndexes
    singletons: TypeIndexes = ()
    subjects: TypeIndexes = ()
    ammo: TypeIndexes = ()
    exit_type: Index | None = None
    actions: Annotated[tuple[ActionName, ...], Field(max_length=len(Action))] = ()
    hidden: Seats = ()

    speed: Real = 0
    cooldown: Whole = 1
    facing: Direction = (0, 0)
    oriented: bool = False
    rotate_in_place: bool = False
    stationary: bool = False
    static: bool = False
    only_active: bool = False
    time_to_live: Whole = -1
    health: Whole = 0
    max_health: Whole = 0
    health_limit: Whole = 1000
    width: Annotated[float, Field(gt=0, le=50)] = 1
    height: Annotated[float, Field(gt=0, le=50)] = 1

    continuous: bool = False
    solid: bool = False
    mass: Positive = 1
    gravity: Real = 0
    friction: Annotated[float, Field(ge=0, le=2)] = 0
    max_speed: Real = -1
    jump_strength: Real = 0
    ground_speedup: Real = 1
    air_slowdown: Positive = 2
    air_steering: bool = False
    turn_angle: Real = 0

    resource: bool = False
    resource_limit: Whole = 0
    value: Whole = 1
    limit: Whole = 1
    probability: Real = 1
    total: Whole = 0
    spawn_facing: Direction = (0, 0)
    repeats: Whole = 0
    fleeing: bool = False
    max_distance: Whole = -1
    random_target: bool = False
    draws_epsilon: bool = False
    epsilon: Real = 0
    min_ammo: Whole = -1
    ammo_cost: Whole = 1

    @property
    def avatar(self) -> bool:
        return self.behaviour is not None and self.behaviour >= Behaviour.MOVING_AVATAR


class Interaction(Data):
    """An effect with its parameters. `effects.EFFECTS` says which word fills which field."""

    effect: EffectName
    score: Changes = ()
    score_if_killed: Changes = ()
    counter: Changes = ()
    counter_else: Changes = ()
    subject: Index | None = None
    replacement: Index | None = None
    counted: Index | None = None
    resource: Index | None = None
    spared: TypeIndexes = ()
    shielded: EffectName | None = None
    scheduled: Index | None = None
    delay: Ticks = 0
    repeating: bool = False
    probability: Real = 1
    amount: Real = 0
    limit: Whole = 0
    value: Whole = 1
    spend: Whole = 0
    at_least: Whole = 0
    at_most: Whole = 10_000
    populated_types: Whole = -1
    kill_second: bool = False
    kill_resource: bool = False
    subtract: bool = False
    step_back: bool = False
    force_orientation: bool = False
    take_orientation: bool = False
    pixel_perfect: bool = False
    align: bool = False
    orient: bool = True


class Ending(Data):
    termination: TerminationName
    counted: Annotated[tuple[Index, ...], Field(max_length=3)] = ()
    limit: Whole = 0
    populated_types: Whole = -1
    at_least: bool = False
    by_score: bool = False
    by_counters: bool = False
    winners: Seats = ()


class Definition(Data):
    kind: Literal["vgdl"]
    players: Annotated[int, Field(ge=1, le=MAX_PLAYERS)]
    counters: Annotated[int, Field(ge=0, le=layout.MAX_COUNTERS)] = 0
    max_ticks: Annotated[int, Field(ge=1, le=TICK_LIMIT)]
    block: Annotated[int, Field(ge=1, le=MAX_BLOCK)]
    columns: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    rows: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    types: Annotated[tuple[SpriteType, ...], Field(min_length=2, max_length=MAX_SPRITE_TYPES)]
    order: TypeIndexes
    obstacles: TypeIndexes = ()
    interactions: Annotated[tuple[Interaction, ...], Field(max_length=layout.MAX_INTERACTIONS)]
    collisions: Annotated[
        tuple[tuple[Index, Index, Index], ...], Field(max_length=layout.MAX_RULES)
    ]
    """(first type, second type, interaction), in the order in which they run."""
    edges: Annotated[tuple[tuple[Index, Index], ...], Field(max_length=layout.MAX_RULES)]
    """(type, interaction)"""
    timers: Annotated[
        tuple[tuple[Index | None, Index, Ticks], ...],
        Field(max_length=layout.MAX_RULES),
    ]
    """(type, interaction, tick of the first firing)"""
    endings: Annotated[tuple[Ending, ...], Field(max_length=layout.MAX_ENDINGS)]
    sprites: Annotated[tuple[tuple[Index, Index], ...], Field(max_length=layout.SPRITE_CAP)]
    """(type, row * columns + column), in the order of creation."""

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        if self.columns * self.rows > layout.MAX_CELLS:
            raise ValueError(f"a level has at most {layout.MAX_CELLS:,} cells")
        if any(cell >= self.columns * self.rows for _, cell in self.sprites):
            raise ValueError("a sprite stands outside the level")
        if any(index is not None and index >= len(self.types) for index in self._named_types()):
            raise ValueError("a type index is out of range")
        if any(number >= len(self.interactions) for number in self._named_interactions()):
            raise ValueError("an interaction's number is out of range")
        lists = [self.order, *(each.family for each in self.types)]
        if any(len(set(indexes)) < len(indexes) for indexes in lists):
            raise ValueError("a family, or the type order, names a type twice")
        if any(index not in each.family for index, each in enumerate(self.types)):
            raise ValueError("a type is missing from its own family")
        return self

    @model_validator(mode="after")
    def _check_parameters(self) -> Self:
        """Effects share kernels, which trust each to have only its own parameters."""
        for each in self.interactions:
            own = EFFECTS[each.effect].parameters.values()
            for name in sorted(each.model_fields_set.difference(own, _FIELDS_OF_ANY_EFFECT)):
                if getattr(each, name) != Interaction.model_fields[name].default:
                    raise ValueError(f"{word_for(each.effect)} has no parameter {name}")
            if each.repeating and not each.delay:
                raise ValueError("a repeating timer has no delay")
        return self

    def _named_types(self) -> Iterator[int | None]:
        yield from self.order + self.obstacles
        for each in self.types:
            yield from (*each.family, *each.singletons, *each.subjects, each.exit_type)
            yield from (resource for resource in each.ammo if resource != UNHELD_RESOURCE)
        for used in self.interactions:
            yield from (used.subject, used.replacement, used.counted, *used.spared)
            yield None if used.resource == UNHELD_RESOURCE else used.resource
        for ending in self.endings:
            yield from ending.counted
        for first, second, _ in self.collisions:
            yield from (first, second)
        yield from (row[0] for row in (*self.edges, *self.timers, *self.sprites))

    def _named_interactions(self) -> Iterator[int]:
        yield from (number for _, _, number in self.collisions)
        yield from (number for _, number in self.edges)
        yield from (number for _, number, _ in self.timers)
        yield from (used.scheduled for used in self.interactions if used.scheduled is not None)
