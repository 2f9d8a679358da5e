"""How sprites move, under grid and under continuous physics.

Positions are whole pixels, so the order of the floating-point operations decides truncations
and must stay as it is.
"""

import math

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.codes import Action
from fairtick_games.vgdl.engine.grid import place
from fairtick_games.vgdl.engine.layout import Sprite, World

_INT32_LIMIT = 2.0**31
_WATER_GRAVITY = 0.2
_HOP_PIXELS = 5


@kernel
def truncate(value: float) -> int:
    """Round toward zero as Java does: saturating, and 0 for NaN."""
    if abs(value) < _INT32_LIMIT:
        return int(value)
    return (value > 0) * (2**31 - 1) - (value < 0) * 2**31


@kernel
def unit_vector(action: int) -> tuple[int, int]:
    return (
        (action == Action.RIGHT) - (action == Action.LEFT),
        (action == Action.DOWN) - (action == Action.UP),
    )


@kernel
def _is_zero(x: float, y: float) -> bool:
    # Both parts are tested at once, as a branch on a random direction is mispredicted.
    return (x == 0) & (y == 0)


@kernel
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@kernel
def normalised(x: float, y: float) -> tuple[float, float]:
    size = length(x, y)
    return (x / size, y / size) if size != 0 else (0.0, 0.0)


@kernel
def travel_direction(sprite: Sprite) -> tuple[float, float]:
    return normalised(sprite.x - sprite.previous_x, sprite.y - sprite.previous_y)


@kernel
def face(sprite: Sprite, x: float, y: float) -> None:
    sprite.facing_x = x
    sprite.facing_y = y


@kernel
def gravity_of(world: World, sprite: Sprite) -> float:
    return _WATER_GRAVITY if sprite.in_water else world.kinds[sprite.type].gravity


@kernel
def begin_update(sprite: Sprite) -> None:
    sprite.previous_x = sprite.x
    sprite.previous_y = sprite.y
    sprite.move_counter += 1


@kernel
def step_back(world: World, sprite: Sprite) -> None:
    if sprite.x != sprite.previous_x or sprite.y != sprite.previous_y:
        place(world, sprite, sprite.previous_x, sprite.previous_y)


@inlined
def shift(world: World, sprite: Sprite, x: float, y: float, pixels: int) -> bool:
    """Move `pixels` along (x, y), unless the sprite is cooling down. Returns whether it did."""
    if sprite.move_counter < world.kinds[sprite.type].cooldown or _is_zero(x, y):
        return False
    if pixels == 0:
        pixels = truncate(sprite.speed)
        if pixels == 0:
            return False
    sprite.move_counter = 0
    place(world, sprite, sprite.x + truncate(x * pixels), sprite.y + truncate(y * pixels))
    return True


@kernel
def _accelerate(world: World, sprite: Sprite, force_x: float, force_y: float, speed: float) -> None:
    kind = world.kinds[sprite.type]
    if speed == 0 or speed == -1:
        speed = sprite.speed
    x = force_x / kind.mass + sprite.facing_x * speed
    y = force_y / kind.mass + sprite.facing_y * speed
    sprite.speed = length(x, y)
    if kind.max_speed != -1:
        sprite.speed = min(sprite.speed, kind.max_speed)
    sprite.facing_x, sprite.facing_y = normalised(x, y)


@kernel
def move_actively(world: World, sprite: Sprite, x: float, y: float, speed: float) -> bool:
    """Step along (x, y), or apply it as a force. Returns whether the position changed."""
    kind = world.kinds[sprite.type]
    if kind.continuous:
        _accelerate(world, sprite, x, y, speed)
        return False
    if kind.stationary or _is_zero(x, y):
        return False
    if kind.rotate_in_place and sprite.oriented and (sprite.facing_x != x or sprite.facing_y != y):
        face(sprite, x, y)
        return False
    if speed == 0:
        speed = sprite.speed if sprite.speed > 0 else 1.0
    return shift(world, sprite, x, y, truncate(speed * world.block))


@kernel
def move_toward(world: World, sprite: Sprite, direction: int) -> bool:
    """An active move at the sprite's own speed, in the direction of an `Action`."""
    x, y = unit_vector(direction)
    return move_actively(world, sprite, x, y, 0.0)


@kernel
def _coast(world: World, sprite: Sprite) -> None:
    kind = world.kinds[sprite.type]
    shift(world, sprite, sprite.facing_x, sprite.facing_y, truncate(sprite.speed))
    gravity = gravity_of(world, sprite)
    if gravity > 0 and kind.mass > 0 and not sprite.grounded:
        _accelerate(world, sprite, 0.0, gravity * kind.weight, 0.0)
    sprite.speed *= 1 - kind.friction


@inlined
def move_passively(world: World, sprite: Sprite) -> None:
    kind = world.kinds[sprite.type]
    if kind.static | kind.only_active:
        return
    if sprite.fresh:
        sprite.fresh = False
    elif sprite.speed == 0:
        return
    elif kind.continuous:
        _coast(world, sprite)
    elif sprite.oriented:
        speed = 1.0 if sprite.speed == -1 else sprite.speed
        shift(world, sprite, sprite.facing_x, sprite.facing_y, truncate(speed * world.block))


@kernel
def jump(world: World, sprite: Sprite) -> None:
    sprite.facing_y = 0.0
    move_actively(world, sprite, 0.0, -world.kinds[sprite.type].jump_strength, 0.0)


@kernel
def hop(world: World, sprite: Sprite) -> None:
    jump(world, sprite)
    sprite.move_counter = 0
    place(world, sprite, sprite.x, sprite.y - _HOP_PIXELS)
