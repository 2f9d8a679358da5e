"""Finding the sprites that one sprite overlaps, by whichever way is cheapest at the moment."""

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.census import count_present
from fairtick_games.vgdl.engine.grid import bucket_of, lane_of, overlaps_at
from fairtick_games.vgdl.engine.layout import (
    FIXED_LAYER,
    LIVE_LAYER,
    PRESENT,
    WORK_LIMIT,
    Sprite,
    TypeSet,
    World,
)

_FEW = 5  # testing this many sprites one by one is quicker than looking into nine buckets
_CROWDED = -1


@inlined
def _search_grid(world: World, layer: int, sprite: Sprite, y: int, found: int, most: int) -> int:
    """Gives up, returning `_CROWDED`, after meeting `most` sprites."""
    reach = world.reach[layer]
    left = lane_of(world, sprite.x) - reach.columns
    row = lane_of(world, y) - reach.rows
    right = min(lane_of(world, sprite.x + sprite.width - 1), left + world.column_mask)
    bottom = min(lane_of(world, y + sprite.height - 1), row + world.row_mask)
    world.work += (right - left + 1) * (bottom - row + 1)
    met = 0
    while row <= bottom:
        column = left
        while column <= right:
            slot = world.buckets[bucket_of(world, layer, column, row)]
            while slot:
                met += 1
                if met > most:
                    return _CROWDED
                other = world.sprites[slot]
                # Fixed sprites stay listed after their removal.
                present = layer == LIVE_LAYER or world.fates[slot] & PRESENT != 0
                world.nearby.slots[found] = slot
                found += (slot != sprite.slot) & overlaps_at(sprite, sprite.x, y, other) & present
                slot = other.next_in_bucket
            column += 1
        row += 1
    world.work += met
    return found


@inlined
def _search_lists(world: World, types: TypeSet, sprite: Sprite, y: int, found: int) -> int:
    index = 0
    while index < types.live.count:
        slot = world.populations[types.live.items[index]].first
        while slot:
            other = world.sprites[slot]
            world.nearby.slots[found] = slot
            found += (slot != sprite.slot) & overlaps_at(sprite, sprite.x, y, other)
            slot = other.next_of_type
        index += 1
    return found


@kernel
def _fixed_bits_under(world: World, sprite: Sprite, y: int) -> int:
    """Has the bit of every fixed type that the sprite may overlap."""
    if max(sprite.width, sprite.height) > world.largest_quick_size:
        return -1
    left, right = lane_of(world, sprite.x), lane_of(world, sprite.x + sprite.width - 1)
    top, bottom = lane_of(world, y), lane_of(world, y + sprite.height - 1)
    bits = world.fixed_bits
    return (
        bits[bucket_of(world, 0, left, top) >> 1]
        | bits[bucket_of(world, 0, right, top) >> 1]
        | bits[bucket_of(world, 0, left, bottom) >> 1]
        | bits[bucket_of(world, 0, right, bottom) >> 1]
    )


@inlined
def find_nearby(world: World, sprite: Sprite, drop: int, types: TypeSet) -> int:
    """List in `world.nearby` what the sprite overlaps if lowered by `drop`; return how many.

    The list has all such sprites of the given types, and may have others.
    """
    y, found = sprite.y + drop, 0
    if types.fixed_bits and types.fixed_bits & _fixed_bits_under(world, sprite, y):
        found = _search_grid(world, FIXED_LAYER, sprite, y, found, WORK_LIMIT)
    candidates = count_present(world, types.live)
    if candidates > _FEW:
        with_live = _search_grid(world, LIVE_LAYER, sprite, y, found, candidates)
        if with_live != _CROWDED:
            return with_live
    world.work += candidates
    return _search_lists(world, types, sprite, y, found) if candidates else found
