"""Where sprites are: an index by position, which every change of position goes through.

A sprite is listed in the bucket of its top-left corner. Buckets are one cell large and wrap
around, so sprites that leave the screen need no special case.
"""

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.containers import append
from fairtick_games.vgdl.engine.layout import (
    BUCKET_SCALE_BITS,
    NOBODY,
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
def lane_of(world: World, pixel: int) -> int:
    return pixel * world.bucket_scale >> BUCKET_SCALE_BITS


@kernel
def bucket_of(world: World, layer: int, column: int, row: int) -> int:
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
    column, row = lane_of(world, sprite.x), lane_of(world, sprite.y)
    reach = world.reach[kind.layer]
    reach.columns = max(reach.columns, lane_of(world, sprite.x + sprite.width - 1) - column)
    reach.rows = max(reach.rows, lane_of(world, sprite.y + sprite.height - 1) - row)
    bucket = bucket_of(world, kind.layer, column, row)
    if bucket != sprite.bucket:
        unlist(world, sprite)
        sprite.bucket = bucket
        sprite.previous_in_bucket = NOBODY
        sprite.next_in_bucket = world.buckets[bucket]
        world.sprites[sprite.next_in_bucket].previous_in_bucket = sprite.slot
        world.buckets[bucket] = sprite.slot
