"""Where sprites are: an index by position, which every change of position goes through.

A sprite is listed in the bucket of its top-left corner. Buckets are one cell large and wrap
around, so sprites that leave the screen need no special case.
"""

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.containers import append
from fairtick_games.vgdl.engine.layout import (
    BUCKET_SCALE_BITS,
    FIXED_LAYER,
    LIVE_LAYER,
    NOBODY,
    PRESENT,
    WORK_LIMIT,
    Sprite,
    World,
)


@kernel
def overloaded(world: World) -> bool:
    """Whether this tick has outgrown a limit. Every loop that a game can make long asks."""
    if world.work > WORK_LIMIT:
        world.overloaded = True
    return world.overloaded


@kernel
def overlaps_at(sprite: Sprite, x: int, y: int, other: Sprite) -> bool:
    """Whether `sprite`, were it at (x, y), would share some area with `other`."""
    return (
        (x < other.x + other.width)
        & (other.x < x + sprite.width)
        & (y < other.y + other.height)
        & (other.y < y + sprite.height)
    )


@kernel
def overlaps(sprite: Sprite, other: Sprite) -> bool:
    return overlaps_at(sprite, sprite.x, sprite.y, other)


@kernel
def left_its_place(sprite: Sprite) -> bool:
    return not overlaps_at(sprite, sprite.previous_x, sprite.previous_y, sprite)


@kernel
def at_edge(world: World, sprite: Sprite) -> bool:
    return (
        (sprite.x < 0)
        | (sprite.y < 0)
        | (sprite.x + sprite.width > world.screen_width)
        | (sprite.y + sprite.height > world.screen_height)
    )


@kernel
def _lane(world: World, pixel: int) -> int:
    return pixel * world.bucket_scale >> BUCKET_SCALE_BITS


@kernel
def _bucket(world: World, layer: int, column: int, row: int) -> int:
    cell = (row & world.row_mask) << world.row_shift | column & world.column_mask
    return 2 * cell + layer


@kernel
def unlist(world: World, sprite: Sprite) -> None:
    """Take a live sprite out of the grid."""
    if sprite.previous_in_bucket:
        world.sprites[sprite.previous_in_bucket].next_in_bucket = sprite.next_in_bucket
    else:
        world.buckets[sprite.bucket] = sprite.next_in_bucket
    world.sprites[sprite.next_in_bucket].previous_in_bucket = sprite.previous_in_bucket
    sprite.bucket = 0


@kernel
def stir(world: World, slot: int) -> None:
    """Have the collision stage look at this sprite's surroundings."""
    if not world.is_stirred[slot]:
        world.is_stirred[slot] = True
        append(world.stirred, slot)


@kernel
def place(world: World, sprite: Sprite, x: int, y: int) -> None:
    sprite.x = x
    sprite.y = y
    kind = world.kinds[sprite.type]
    if kind.watches_edge and at_edge(world, sprite):
        world.edge_crossed = True
    if not kind.layer:
        return
    stir(world, sprite.slot)
    column, row = _lane(world, sprite.x), _lane(world, sprite.y)
    reach = world.reach[kind.layer]
    reach.columns = max(reach.columns, _lane(world, sprite.x + sprite.width - 1) - column)
    reach.rows = max(reach.rows, _lane(world, sprite.y + sprite.height - 1) - row)
    bucket = _bucket(world, kind.layer, column, row)
    if bucket != sprite.bucket:
        unlist(world, sprite)
        sprite.bucket = bucket
        sprite.previous_in_bucket = NOBODY
        sprite.next_in_bucket = world.buckets[bucket]
        world.sprites[sprite.next_in_bucket].previous_in_bucket = sprite.slot
        world.buckets[bucket] = sprite.slot


@inlined
def _search_layer(world: World, layer: int, sprite: Sprite, y: int, found: int) -> int:
    reach = world.reach[layer]
    left = _lane(world, sprite.x) - reach.columns
    row = _lane(world, y) - reach.rows
    right = min(_lane(world, sprite.x + sprite.width - 1), left + world.column_mask)
    bottom = min(_lane(world, y + sprite.height - 1), row + world.row_mask)
    work = 0
    while row <= bottom:
        column = left
        while column <= right:
            work += 1
            slot = world.buckets[_bucket(world, layer, column, row)]
            while slot:
                work += 1
                other = world.sprites[slot]
                # Fixed sprites stay listed after their removal.
                present = layer == LIVE_LAYER or world.fates[slot] & PRESENT != 0
                world.nearby.slots[found] = slot
                found += (slot != sprite.slot) & overlaps_at(sprite, sprite.x, y, other) & present
                slot = other.next_in_bucket
            column += 1
        row += 1
    world.work += work
    return found


@kernel
def find_nearby(world: World, sprite: Sprite, drop: int, layers: int) -> int:
    """List in `world.nearby` what the sprite overlaps if lowered by `drop`; return how many."""
    found = 0
    if layers & FIXED_LAYER:
        found = _search_layer(world, FIXED_LAYER, sprite, sprite.y + drop, found)
    if layers & LIVE_LAYER:
        found = _search_layer(world, LIVE_LAYER, sprite, sprite.y + drop, found)
    return found
