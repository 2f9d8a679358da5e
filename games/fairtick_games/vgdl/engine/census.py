"""Walking through and counting the instances of types and families."""

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.layout import NOBODY, PRESENT, Sprite, TypeList, World


@kernel
def _first_present(world: World, slot: int) -> Sprite:
    # Fixed sprites stay in their type's list after their removal.
    while slot and not world.fates[slot] & PRESENT:
        world.work += 1
        slot = world.sprites[slot].next_of_type
    world.work += 1
    return world.sprites[slot]


@kernel
def oldest(world: World, sprite_type: int) -> Sprite:
    """The first instance of exactly this type. If there is none, its slot is `NOBODY`."""
    return _first_present(world, world.populations[sprite_type].first)


@kernel
def following(world: World, sprite: Sprite) -> Sprite:
    return _first_present(world, sprite.next_of_type)


@kernel
def nth_oldest(world: World, sprite_type: int, position: int) -> Sprite:
    sprite = oldest(world, sprite_type)
    for _ in range(position):
        sprite = following(world, sprite)
    return sprite


@kernel
def nobody(world: World) -> Sprite:
    return world.sprites[NOBODY]


@inlined
def count_present(world: World, types: TypeList) -> int:
    total = 0
    index = 0
    while index < types.count:
        total += world.populations[types.items[index]].count
        index += 1
    return total


@kernel
def count_living(world: World, head: int) -> int:
    """The size of a family, without dead avatars."""
    family = world.kinds[head].family
    total = 0
    index = 0
    while index < family.count:
        population = world.populations[family.items[index]]
        total += population.count - population.dead
        index += 1
    return total


@kernel
def count_populated(world: World, head: int) -> int:
    """How many types of a family have instances of their own."""
    family = world.kinds[head].family
    total = 0
    for index in range(family.count):
        total += world.populations[family.items[index]].count > 0
    return total
