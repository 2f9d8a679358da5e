"""Collisions: the ring of probes round the ship, and the bounce that follows a hit."""

import math

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.ptsp.engine.layout import (
    PROBE_COUNT,
    PROBE_RADIUS,
    TERRAIN_BITS,
    WALL_BITS,
    Terrain,
    World,
)

# Written out, because math libraries may differ in the last bit.
_COSINE, _SINE = 0.9238795325112867, 0.3826834323650898
_INVULNERABLE_TICKS = 50
# By kind of collision.
_SPEED_KEPT = (1.0, 0.25, 0.1, 0.9)
_DAMAGE = (0, 10, 30, 0)


@kernel
def set_out_probes(world: World) -> None:
    x, y = PROBE_RADIUS, 0.0
    for index in range(PROBE_COUNT):
        world.probes[index].x, world.probes[index].y = x, y
        x, y = x * _COSINE - y * _SINE, x * _SINE + y * _COSINE


@inlined
def _is_inside(world: World, column: int, row: int) -> bool:
    return 0 <= column < world.columns and 0 <= row < world.rows


@kernel
def _is_wall(world: World, column: int, row: int) -> bool:
    inside = _is_inside(world, column, row)
    return inside and world.pixels[row * world.columns + column] & WALL_BITS != 0


@kernel
def _runs_upright(world: World, column: int, row: int) -> bool:
    upright = _is_wall(world, column, row - 1) + _is_wall(world, column, row + 1)
    return upright > _is_wall(world, column - 1, row) + _is_wall(world, column + 1, row)


@inlined
def _heads_into(vx: float, vy: float, across: float, down: float) -> bool:
    """Whether a velocity is within 60 degrees of a direction."""
    if vx * across + vy * down <= 0:
        return False
    speed, reach = math.sqrt(vx * vx + vy * vy), math.sqrt(across * across + down * down)
    return vx / speed * (across / reach) + vy / speed * (down / reach) > 0.5


@kernel
def _bounce(world: World, column: int, row: int) -> None:
    ship = world.ship
    if not _is_inside(world, column, row) or _runs_upright(world, column, row):
        ship.vx = -ship.vx
    else:
        ship.vy = -ship.vy
    column, row = min(max(column, 0), world.columns - 1), min(max(row, 0), world.rows - 1)
    kind = world.pixels[row * world.columns + column] & WALL_BITS
    ship.collided, ship.collision_kind = True, kind
    ship.vx *= _SPEED_KEPT[kind]
    ship.vy *= _SPEED_KEPT[kind]
    if _DAMAGE[kind] and not ship.invulnerable:
        ship.damage += _DAMAGE[kind]
        ship.invulnerable = _INVULNERABLE_TICKS


@kernel
def _clamp(world: World, x: float, y: float) -> tuple[float, float]:
    """As in the original, only the first coordinate that is off the map is corrected."""
    if not 0 <= x <= world.columns - 1:
        return min(max(x, 0.0), world.columns - 1.0), y
    return x, min(max(y, 0.0), world.rows - 1.0)


@kernel
def move_or_bounce(world: World, vx: float, vy: float) -> None:
    """Try a move at this velocity. The first probe that runs into something stops it."""
    ship = world.ship
    x, y = ship.x + vx, ship.y + vy
    kept_x, kept_y = _clamp(world, x, y)
    for index in range(PROBE_COUNT):
        probe_x, probe_y = world.probes[index].x + x, world.probes[index].y + y
        column, row = math.floor(probe_x + 0.5), math.floor(probe_y + 0.5)
        if _is_inside(world, column, row):
            pixel = world.pixels[row * world.columns + column]
            ship.on_lava = pixel & TERRAIN_BITS == Terrain.LAVA
            if not pixel & WALL_BITS:
                continue
        if _heads_into(vx, vy, probe_x - kept_x, probe_y - kept_y):
            _bounce(world, column, row)
            return
    ship.x, ship.y, ship.vx, ship.vy = kept_x, kept_y, vx, vy
