"""Setting out a level."""

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.collisions import find_first_contacts
from fairtick_games.vgdl.engine.effects import schedule
from fairtick_games.vgdl.engine.layout import FIXED_LAYER, Sprite, World
from fairtick_games.vgdl.engine.life import create, install, may_create, sprite_digest
from fairtick_games.vgdl.engine.sight import publish_players


@kernel
def _seat(world: World, avatar: Sprite, seat: int) -> None:
    avatar.player = seat
    world.avatars[seat] = avatar.slot


@kernel
def _seat_players(world: World) -> None:
    """Seats go by type order, skipping its first type, and within a type to the newest first."""
    seat = 0
    for index in range(1, world.order.count):
        sprite_type = world.order.items[index]
        slot = world.populations[sprite_type].last if world.kinds[sprite_type].avatar else 0
        while slot:
            _seat(world, world.sprites[slot], seat)
            seat += 1
            slot = world.sprites[slot].previous_of_type


@kernel
def set_out_level(world: World) -> None:
    world.slot_end, world.note_end = world.first_live_slot, 1
    avatars = 0
    for index in range(world.placement_count):
        placement = world.placements[index]
        is_avatar = world.kinds[placement.type].avatar
        surplus = is_avatar and avatars == world.player_count
        if surplus or not may_create(world, placement.type, False):
            continue
        if placement.slot:
            sprite = install(world, placement.slot, placement.type, placement.x, placement.y)
            world.fixed_digest += sprite_digest(sprite)
            if sprite.bucket:
                world.fixed_bits[sprite.bucket - FIXED_LAYER >> 1] |= world.kinds[sprite.type].bit
        else:
            sprite = create(world, placement.type, placement.x, placement.y, False)
        if is_avatar:
            avatars += 1
            if world.player_count == 1:
                _seat(world, sprite, 0)
    reach = world.reach[FIXED_LAYER]
    world.largest_quick_size = 0 if reach.columns or reach.rows else world.block
    if world.player_count > 1:
        _seat_players(world)
    for index in range(world.timer_rules.count):
        rule = world.timer_rules.items[index]
        schedule(world, rule.due, rule.interaction, rule.first)
    find_first_contacts(world)
    publish_players(world)
