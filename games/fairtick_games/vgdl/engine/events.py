"""The record of what avatars, and the things that they made, ran into in this tick."""

from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import EVENT_SIZE, MAX_EVENTS, Event
from fairtick_games.core.pointers import address_of, copy_bytes
from fairtick_games.vgdl.engine.layout import Sprite, World


@kernel
def _rank(from_avatar: bool, passive_type: int, active_type: int) -> int:
    return (not from_avatar) << 16 | passive_type << 8 | active_type


@kernel
def _rank_of(event: Event) -> int:
    return _rank(event.from_avatar, event.passive_type, event.active_type)


@kernel
def _insert(world: World, active: Sprite, passive: Sprite) -> None:
    """Keep events in rank order, and only the first of each rank."""
    from_avatar = not world.kinds[active.type].avatar
    rank = _rank(from_avatar, passive.type, active.type)
    position = 0
    while position < world.event_count and _rank_of(world.events[position]) < rank:
        position += 1
    if position < world.event_count and _rank_of(world.events[position]) == rank:
        return
    if world.event_count == MAX_EVENTS:
        world.overloaded = True
        return
    for index in range(world.event_count, position, -1):
        copy_bytes(address_of(world.events[index]), address_of(world.events[index - 1]), EVENT_SIZE)
    world.event_count += 1
    event = world.events[position]
    event.from_avatar = from_avatar
    event.active_type, event.passive_type = active.type, passive.type
    event.active_id, event.passive_id = active.id, passive.id
    event.x, event.y = active.x, active.y


@kernel
def record_event(world: World, first: Sprite, second: Sprite) -> None:
    if first.from_avatar or world.kinds[first.type].avatar:
        _insert(world, first, second)
    elif second.from_avatar or world.kinds[second.type].avatar:
        _insert(world, second, first)
