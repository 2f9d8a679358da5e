"""What can ever happen to each type in a level, worked out from the rules alone.

The answer errs toward "can". The loader uses it to tell a fault that play may reach from one
that it cannot, and the tables use it to keep unchanging sprites out of snapshots.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fairtick_games.vgdl.definition import Definition, Interaction
from fairtick_games.vgdl.effects import EFFECTS, Trait
from fairtick_games.vgdl.engine.codes import Behaviour, Effect

_WALL = 0
_HARMLESS = (Effect.STEP_BACK, Effect.UNDO_ALL)  # the two that walls are often first in


@dataclass
class Forecast:
    present: set[int]
    """Types that are placed or can be created."""
    created: set[int] = field(default_factory=set)
    moved: set[int] = field(default_factory=set)
    changed: set[int] = field(default_factory=set)
    mortal: set[int] = field(default_factory=set)
    """Types that an effect can kill or remove."""
    interactions: set[int] = field(default_factory=set)
    """The numbers of those that can run."""


def forecast(definition: Definition) -> Forecast:
    result = Forecast(present={sprite_type for sprite_type, _ in definition.sprites})
    while True:
        for sprite_type in result.present:
            result.created.update(_offspring(definition, sprite_type))
        for number, first, second in _triggers(definition, result.present):
            _apply(definition, result, number, first, second)
            _apply_scheduled(definition, result, number)
        if result.created <= result.present:
            return result
        result.present |= result.created


def _offspring(definition: Definition, index: int) -> Iterable[int]:
    sprite_type = definition.types[index]
    behaviour = sprite_type.behaviour
    if behaviour is None or Behaviour.WANDERER <= behaviour <= Behaviour.PATH_HUNTER:
        return ()
    if behaviour == Behaviour.TURNING_AVATAR and sprite_type.subjects:
        return (*sprite_type.subjects, _WALL)
    return sprite_type.subjects


def _triggers(
    definition: Definition, present: set[int]
) -> Iterator[tuple[int, set[int], set[int]]]:
    """Each interaction that can run, with the types that can be its first and second sprite."""
    members = [present.intersection(each.family) for each in definition.types]
    for first, second, number in definition.collisions:
        if members[first] and members[second]:
            yield number, members[first], members[second]
    timers = [(head, number) for head, number, _ in definition.timers]
    for head, number in (*definition.edges, *timers):
        if head is None:
            yield number, set(), set()
        elif members[head]:
            yield number, members[head], set()


def _apply(
    definition: Definition, result: Forecast, number: int, first: set[int], second: set[int]
) -> None:
    interaction = definition.interactions[number]
    traits = EFFECTS[interaction.effect].traits
    subject = interaction.subject
    subjects = () if subject is None else definition.types[subject].family
    result.interactions.add(number)
    if interaction.effect not in _HARMLESS:
        result.mortal.update(first, subjects)
    if (
        interaction.kill_second
        or interaction.kill_resource
        or interaction.effect == Effect.KILL_BOTH
    ):
        result.mortal.update(second)
    for trait, affected, types in (
        (Trait.MOVES_FIRST, result.moved, first),
        (Trait.MOVES_SUBJECT, result.moved, subjects),
        (Trait.CHANGES_FIRST, result.changed, first),
        (Trait.CHANGES_SECOND, result.changed, second),
        (Trait.CHANGES_SUBJECT, result.changed, subjects),
    ):
        if trait in traits:
            affected.update(types)
    result.created.update(products(definition, interaction, first))


def _apply_scheduled(definition: Definition, result: Forecast, number: int) -> None:
    """What an interaction schedules runs with no sprites, and may schedule another in turn."""
    later = definition.interactions[number].scheduled
    while later is not None and later not in result.interactions:
        _apply(definition, result, later, set(), set())
        later = definition.interactions[later].scheduled


def products(definition: Definition, interaction: Interaction, first: Iterable[int]) -> set[int]:
    """The types that an interaction can create, given those of its first sprite."""
    traits, subject = EFFECTS[interaction.effect].traits, interaction.subject
    if interaction.effect == Effect.CLONE_SPRITE:
        return set(first)
    if interaction.effect == Effect.TRANSFORM_TO_RANDOM_CHILD and subject is not None:
        relatives = set(definition.types[subject].family) - {subject}
        return {index for index in relatives if definition.types[index].behaviour is not None}
    made = (
        subject if Trait.MAKES_SUBJECT in traits else None,
        interaction.replacement if Trait.MAKES_REPLACEMENT in traits else None,
    )
    return {index for index in made if index is not None}
