"""The geometry of sprites that hit walls and bats."""

import math

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.codes import Effect
from fairtick_games.vgdl.engine.grid import place
from fairtick_games.vgdl.engine.layout import Interaction, Sprite, World
from fairtick_games.vgdl.engine.motion import face, gravity_of, length, normalised, step_back


@kernel
def _centre(sprite: Sprite) -> tuple[float, float]:
    return sprite.x + sprite.width / 2, sprite.y + sprite.height / 2


@kernel
def _offset(sprite: Sprite, other: Sprite) -> tuple[float, float]:
    """From the centre of `other` to that of `sprite`."""
    x, y = _centre(sprite)
    other_x, other_y = _centre(other)
    return x - other_x, y - other_y


@kernel
def _slide(world: World, sprite: Sprite, x: float, y: float) -> None:
    sprite.facing_x, sprite.facing_y = normalised(x, y)
    sprite.speed = max(length(x, y) * sprite.speed, gravity_of(world, sprite))


@kernel
def set_flush(world: World, sprite: Sprite, wall: Sprite) -> None:
    """Put a sprite that moved along one axis against the side of the wall that it came from."""
    x, y = sprite.x - sprite.previous_x, sprite.y - sprite.previous_y
    if x and not y:
        place(world, sprite, wall.x - sprite.width if x > 0 else wall.x + wall.width, sprite.y)
    elif y and not x:
        place(world, sprite, sprite.x, wall.y - sprite.height if y > 0 else wall.y + wall.height)
    else:
        step_back(world, sprite)


@kernel
def stop_at_wall(world: World, sprite: Sprite, wall: Sprite) -> None:
    set_flush(world, sprite, wall)
    x, y = _offset(sprite, wall)
    if abs(x) > abs(y):
        _slide(world, sprite, 0.0, sprite.facing_y)
    else:
        _slide(world, sprite, sprite.facing_x, 0.0)


@kernel
def _time_to_either_edge(start: int, size: int, other: int, other_size: int, pace: float) -> float:
    gap = min(abs(start + size - other), abs(start - other - other_size))
    return abs(gap / pace)


@kernel
def bounce_off_bat(ball: Sprite, bat: Sprite, max_degrees: float) -> None:
    """The farther from the bat's middle the ball hits, the wider it leaves."""
    pace_x, pace_y = ball.facing_x * ball.speed, ball.facing_y * ball.speed
    time_x = _time_to_either_edge(ball.previous_x, ball.width, bat.x, bat.width, pace_x)
    time_y = _time_to_either_edge(ball.previous_y, ball.height, bat.y, bat.height, pace_y)
    x, y = _offset(ball, bat)
    widest = math.radians(max_degrees)
    if time_y < time_x:
        angle = widest * min(max(x / (bat.width / 2), -1.0), 1.0)
        x, y = math.sin(angle), -math.cos(angle) if y < 0 else math.cos(angle)
    elif time_x < time_y:
        angle = widest * min(max(-y / (bat.height / 2), -1.0), 1.0)
        x, y = math.cos(angle) if x > 0 else -math.cos(angle), -math.sin(angle)
    else:
        ball.facing_x = -ball.facing_x
        return
    ball.facing_x, ball.facing_y = normalised(x, y)


@kernel
def _nearest_wall(world: World, sprite: Sprite) -> Sprite:
    nearest, least = sprite, math.inf
    for index in range(world.partners.count):
        wall = world.sprites[world.partners.slots[index]]
        distance = length(
            sprite.previous_x + sprite.width / 2 - (wall.previous_x + wall.width / 2),
            sprite.previous_y + sprite.height / 2 - (wall.previous_y + wall.height / 2),
        )
        if distance < least:
            nearest, least = wall, distance
    return nearest


@kernel
def _time_to_impact(start: int, size: int, wall: int, wall_size: int, pace: float) -> float:
    gap = wall - (start + size) if pace > 0 else wall + wall_size - start
    return abs(gap / pace)


@kernel
def _struck_sides(sprite: Sprite, x: int, y: int, width: int, height: int) -> tuple[bool, bool]:
    """Whether the hit on this rectangle was horizontal, and whether it was vertical."""
    horizontal = y <= sprite.y and sprite.y + sprite.height <= y + height
    vertical = x <= sprite.x and sprite.x + sprite.width <= x + width
    if horizontal or vertical:
        return horizontal, vertical
    pace_x, pace_y = sprite.facing_x * sprite.speed, sprite.facing_y * sprite.speed
    time_x = _time_to_impact(sprite.previous_x, sprite.width, x, width, pace_x)
    time_y = _time_to_impact(sprite.previous_y, sprite.height, y, height, pace_y)
    return time_x < time_y, time_y < time_x


@kernel
def bounce_off_walls(world: World, interaction: Interaction, sprite: Sprite) -> int:
    """Bounce once off all of `world.partners`. Returns how many times the score is paid."""
    walls = world.partners
    wall = _nearest_wall(world, sprite)
    x, y, width, height = wall.x, wall.y, wall.width, wall.height
    payments = 1
    if walls.count == 2:
        one, other = world.sprites[walls.slots[0]], world.sprites[walls.slots[1]]
        apart_x, apart_y = _offset(one, other)
        if apart_x == 0 or apart_y == 0:
            # Two walls in line are one long wall, with no corner between them to catch on.
            x, y, payments = min(one.x, other.x), min(one.y, other.y), 2
            width = one.width * (1 if apart_x == 0 else 2)
            height = one.height * (2 if apart_x == 0 else 1)
    horizontal, vertical = _struck_sides(sprite, x, y, width, height)
    if interaction.effect == Effect.WALL_REVERSE:
        _slide(world, sprite, sprite.facing_x if vertical else -sprite.facing_x, 0.0)
    elif vertical:
        sprite.facing_y = -sprite.facing_y
    elif horizontal:
        sprite.facing_x = -sprite.facing_x
    else:
        face(sprite, -sprite.facing_x, -sprite.facing_y)
    step_back(world, sprite)
    for index in range(walls.count):
        step_back(world, world.sprites[walls.slots[index]])
    return payments
