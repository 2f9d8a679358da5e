"""Creating, killing and removing sprites."""

from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import kernel
from fairtick_games.core.pointers import address_of, copy_bytes
from fairtick_games.core.records import size_of
from fairtick_games.vgdl.engine.census import count_present, nobody
from fairtick_games.vgdl.engine.codes import NO_TYPE, Behaviour
from fairtick_games.vgdl.engine.containers import append, forget_all
from fairtick_games.vgdl.engine.grid import place, unlist
from fairtick_games.vgdl.engine.layout import (
    DEAD,
    DOOMED,
    HUNTED,
    NOBODY,
    PRESENT,
    SLOTS,
    SPRITE_CAP,
    Sprite,
    World,
)

SPRITE_SIZE = size_of(Sprite)
WALL = 0


@kernel
def sprite_digest(sprite: Sprite) -> int:
    """A board's digest is the sum of these, kept short enough that the sum cannot overflow."""
    return mix(mix(sprite.type + 1, sprite.x), sprite.y) >> 16


@kernel
def may_create(world: World, sprite_type: int, forced: bool) -> bool:
    if sprite_type == NO_TYPE or world.sprite_count > SPRITE_CAP:
        return False
    kind = world.kinds[sprite_type]
    world.work += kind.singletons.count
    return kind.playable and (forced or count_present(world, kind.singletons) == 0)


@kernel
def install(world: World, slot: int, sprite_type: int, x: int, y: int) -> Sprite:
    """Make a new sprite in a vacant slot."""
    sprite, kind = world.sprites[slot], world.kinds[sprite_type]
    copy_bytes(address_of(sprite), address_of(kind.prototype), SPRITE_SIZE)
    sprite.slot = slot
    sprite.id = world.next_id
    sprite.previous_x = x
    sprite.previous_y = y
    world.fates[slot] = PRESENT
    world.next_id += 1
    world.sprite_count += 1
    world.census_changed = True

    population = world.populations[sprite_type]
    sprite.previous_of_type = population.last
    if population.last:
        world.sprites[population.last].next_of_type = slot
    else:
        population.first = slot
    population.last = slot
    population.count += 1

    if kind.behaviour == Behaviour.TURNING_AVATAR and sprite.spawn_type != NO_TYPE:
        # In GVGAI only the first instance of the type leaves the trail that the file names.
        bit = 1 << (sprite_type & 7)
        if world.made_before[sprite_type >> 3] & bit:
            sprite.spawn_type = WALL
        world.made_before[sprite_type >> 3] |= bit
    place(world, sprite, x, y)
    return sprite


@kernel
def create(world: World, sprite_type: int, x: int, y: int, forced: bool) -> Sprite:
    """A new live sprite, or nobody if a singleton or the sprite cap forbids it."""
    if not may_create(world, sprite_type, forced):
        return nobody(world)
    slot = world.vacant_slot
    if slot:
        world.vacant_slot = world.sprites[slot].next_of_type
    elif world.slot_end < SLOTS:
        slot = world.slot_end
        world.slot_end += 1
    else:
        world.overloaded = True
        return nobody(world)
    return install(world, slot, sprite_type, x, y)


@kernel
def remove(world: World, sprite: Sprite) -> None:
    """Doom a sprite. Until the end of the tick it is still counted, chased and hit."""
    if sprite.slot and not world.fates[sprite.slot] & DOOMED:
        world.fates[sprite.slot] |= DOOMED
        append(world.doomed, sprite.slot)


@kernel
def kill(world: World, sprite: Sprite) -> None:
    """As `remove`, except that an avatar stays on the board, dead."""
    if not world.kinds[sprite.type].avatar:
        remove(world, sprite)
    elif not world.fates[sprite.slot] & DEAD:
        world.fates[sprite.slot] |= DEAD
        world.populations[sprite.type].dead += 1
        world.census_changed = True


@kernel
def _vacate(world: World, sprite: Sprite, keep_slot: bool) -> None:
    population = world.populations[sprite.type]
    if sprite.previous_of_type:
        world.sprites[sprite.previous_of_type].next_of_type = sprite.next_of_type
    else:
        population.first = sprite.next_of_type
    if sprite.next_of_type:
        world.sprites[sprite.next_of_type].previous_of_type = sprite.previous_of_type
    else:
        population.last = sprite.previous_of_type
    unlist(world, sprite)
    forget_all(world, sprite)
    if sprite.player >= 0 and world.avatars[sprite.player] == sprite.slot:
        world.avatars[sprite.player] = NOBODY
    if not keep_slot:
        sprite.next_of_type = world.vacant_slot
        world.vacant_slot = sprite.slot


@kernel
def clear_away_doomed(world: World) -> None:
    for index in range(world.doomed.count):
        slot = world.doomed.slots[index]
        sprite, fate = world.sprites[slot], world.fates[slot]
        world.fates[slot] = 0
        world.sprite_count -= 1
        world.populations[sprite.type].count -= 1
        world.populations[sprite.type].dead -= fate & DEAD != 0
        world.census_changed = True
        if slot < world.first_live_slot:
            world.fixed_digest -= sprite_digest(sprite)
        else:
            _vacate(world, sprite, fate & HUNTED != 0)
    world.doomed.count = 0
