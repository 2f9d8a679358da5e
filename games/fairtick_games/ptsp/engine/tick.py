"""One tick of MO-PTSP, stage by stage. The order of every sum and product is part of the rules."""

import math

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.core.layout import Outcome
from fairtick_games.ptsp.engine.layout import (
    CANISTER_FUEL,
    FATAL_DAMAGE,
    NEAR_PICK_UP,
    NEAR_WALL,
    PICK_UP_DISTANCE,
    PROBE_COUNT,
    TANK,
    TERRAIN_BITS,
    WAYPOINT_FUEL,
    Action,
    PickUps,
    Ship,
    Terrain,
    Thing,
    World,
)
from fairtick_games.ptsp.engine.probes import move_or_bounce

_TURN_COSINE, _TURN_SINE = 0.9986295347545738, 0.05233595624294383  # of 3 degrees
_THRUST = 0.025
_FRICTION = 0.99


@inlined
def _turn(ship: Ship, action: int) -> None:
    if action != Action.NIL and action != Action.THRUST:
        sine = -_TURN_SINE if action == Action.LEFT or action == Action.THRUST_LEFT else _TURN_SINE
        dx, dy = ship.dx, ship.dy
        ship.dx, ship.dy = dx * _TURN_COSINE - dy * sine, dx * sine + dy * _TURN_COSINE


@inlined
def _accelerate(ship: Ship, action: int) -> tuple[float, float]:
    vx, vy = ship.vx, ship.vy
    if action >= Action.THRUST and ship.fuel > 0:
        ship.fuel -= 1
        vx, vy = vx + _THRUST * ship.dx, vy + _THRUST * ship.dy
    return vx * _FRICTION, vy * _FRICTION


@inlined
def _pixel_at(world: World, x: float, y: float) -> int:
    return world.pixels[int(y + 0.5) * world.columns + int(x + 0.5)]


@inlined
def _move(world: World, vx: float, vy: float) -> bool:
    """Returns whether something may be in reach."""
    ship = world.ship
    ship.collided = False
    x, y = ship.x + vx, ship.y + vy
    inside = 0 <= x < world.columns - 1 and 0 <= y < world.rows - 1
    pixel = _pixel_at(world, x, y) if inside else NEAR_WALL | NEAR_PICK_UP
    if pixel & NEAR_WALL:
        move_or_bounce(world, vx, vy)
    else:
        # No probe can touch anything, so all that a scan would leave is the last one's lava flag.
        last = world.probes[PROBE_COUNT - 1]
        ship.on_lava = _pixel_at(world, last.x + x, last.y + y) & TERRAIN_BITS == Terrain.LAVA
        ship.x, ship.y, ship.vx, ship.vy = x, y, vx, vy
    return pixel & NEAR_PICK_UP != 0


@kernel
def _collect(world: World, things: PickUps, thing: int, collected: int, fuel: int) -> int:
    """Returns the new mask of those collected."""
    ship = world.ship
    for index in range(things.count):
        place = things.places[index]
        across, down = place.x - ship.x, place.y - ship.y
        if abs(across) >= PICK_UP_DISTANCE or collected >> index & 1:
            continue
        if math.sqrt(across * across + down * down) < PICK_UP_DISTANCE:
            collected |= 1 << index
            ship.fuel = min(ship.fuel + fuel, TANK)
            event = world.events[world.event_count]
            event.active_type, event.passive_type, event.passive_id = Thing.SHIP, thing, index
            event.active_id, event.x, event.y = 0, int(place.x), int(place.y)
            event.from_avatar = False
            world.event_count += 1
    return collected


@kernel
def _pick_up(world: World) -> None:
    ship, player = world.ship, world.players[0]
    ship.waypoints = _collect(
        world, world.waypoints, Thing.WAYPOINT.value, ship.waypoints, WAYPOINT_FUEL
    )
    if world.event_count:
        player.score += world.event_count
        ship.ticks_left = world.ticks_per_waypoint
        if player.score == world.waypoints.count:
            world.over, player.outcome = True, Outcome.WIN
    ship.canisters = _collect(
        world, world.canisters, Thing.CANISTER.value, ship.canisters, CANISTER_FUEL
    )


@inlined
def play_tick(world: World) -> None:
    ship, player = world.ship, world.players[0]
    _turn(ship, player.action)
    vx, vy = _accelerate(ship, player.action)
    near_pick_up = _move(world, vx, vy)
    ship.damage += ship.on_lava
    ship.invulnerable -= ship.invulnerable > 0
    if near_pick_up:
        _pick_up(world)
    ship.ticks_left -= 1
    if ship.ticks_left <= 0 or ship.damage >= FATAL_DAMAGE:
        world.over = True

    player.x, player.y = int(ship.x), int(ship.y)
    world.objectives[0] = world.tick + 1
    world.objectives[1] = TANK - ship.fuel
    world.objectives[2] = ship.damage
