"""The judge for MO-PTSP: the paper's reward for a flight along a route.

With d the distance still to go and D the route's length, progress is 3 - 2d/D. It stands in for
time, and is mixed into the fuel and damage rewards so that standing still is never best.
"""

import math
from typing import Annotated

from fairtick_agents.pareto.fronts import copy_vector
from fairtick_agents.pareto.layout import Judge, Question, Vector
from fairtick_agents.search.pick_ups import MAX_STOPS, PickUp, is_left
from fairtick_games.core.compiled import entry, inlined, kernel
from fairtick_games.core.layout import Outcome
from fairtick_games.core.pointers import viewer
from fairtick_games.core.records import Array, Record, record
from fairtick_games.ptsp.engine.layout import FATAL_DAMAGE, MAX_SIDE, TANK, Ship, Terrain, World

_FAILURE = -2.0
_FUEL_SHARE = 0.66
_FAST = 0.8  # pixels a tick
_DAMAGE_SHARE_FAST, _DAMAGE_SHARE_SLOW = 0.75, 0.25
_STALLED = 0.01


@record
class Field(Record):
    """Stands for a `Navigation` field, which is never this large."""

    distances: Annotated[Array[float], MAX_SIDE * MAX_SIDE]


@record
class Stop(PickUp):
    field: int  # the address of the distances to it
    weights: Vector
    was_left: bool  # uncollected at the root


@record
class RouteJudge(Judge):
    cell: int
    columns: int
    rows: int
    length: float
    horizon: int
    strict_order: bool
    stop_count: int
    stops: Annotated[Array[Stop], MAX_STOPS]

    root_tick: int
    root_speed: float


_world_at, _field_at = viewer(World), viewer(Field)


@inlined
def _speed(ship: Ship) -> float:
    return math.sqrt(ship.vx * ship.vx + ship.vy * ship.vy)


@kernel
def _distance_to(judge: RouteJudge, stop: Stop, ship: Ship) -> float:
    """Interpolated between those of the four nearest cells from which there is a way."""
    x, y = (ship.x + 0.5) / judge.cell - 0.5, (ship.y + 0.5) / judge.cell - 0.5
    total, shares = 0.0, 0.0
    for row in range(max(int(y), 0), min(int(y) + 2, judge.rows)):
        for column in range(max(int(x), 0), min(int(x) + 2, judge.columns)):
            distance = _field_at(stop.field).distances[row * judge.columns + column]
            if distance < math.inf:
                share = max(1 - abs(x - column), 0.0) * max(1 - abs(y - row), 0.0)
                total, shares = total + share * distance, shares + share
    if shares > 0:
        return total / shares
    return judge.length + math.hypot(stop.x - ship.x, stop.y - ship.y)


@kernel
def _distance_to_go(judge: RouteJudge, ship: Ship) -> float:
    """Through the stops that are left. Infinite after a forbidden pick-up out of order."""
    total, previous = 0.0, -1
    for index in range(judge.stop_count):
        stop = judge.stops[index]
        if is_left(stop, ship):
            if previous < 0:
                total = _distance_to(judge, stop, ship)
            else:
                total += judge.stops[previous].onward[index]
            previous = index
        elif judge.strict_order and previous >= 0 and stop.was_left:
            return math.inf
    return total


@kernel
def _begin(judge: RouteJudge, world: World) -> None:
    ship = world.ship
    judge.root_tick, judge.root_speed = world.tick, _speed(ship)
    for index in range(judge.stop_count - 1, -1, -1):
        stop = judge.stops[index]
        stop.was_left = is_left(stop, ship)
        if stop.was_left:
            copy_vector(judge.weights, stop.weights)


@kernel
def _reward(judge: RouteJudge, world: World) -> None:
    ship, outcome, values = world.ship, world.players[0].outcome, judge.reward.values
    to_go = _distance_to_go(judge, ship)
    if outcome == Outcome.LOSS or to_go == math.inf:
        values[0] = values[1] = values[2] = _FAILURE
        return
    progress = 3 - 2 * to_go / judge.length
    if outcome == Outcome.WIN:
        progress = 4 - (world.tick - judge.root_tick) / judge.horizon
    damage_share = _DAMAGE_SHARE_FAST if judge.root_speed > _FAST else _DAMAGE_SHARE_SLOW
    values[0] = progress
    values[1] = _FUEL_SHARE * ship.fuel / TANK + (1 - _FUEL_SHARE) * progress
    values[2] = damage_share * (1 - ship.damage / FATAL_DAMAGE) + (1 - damage_share) * progress


@entry("the reward of a flight")
def judge_flight(judge: RouteJudge, question: int, address: int, unused: int) -> int:
    world = _world_at(address)
    if question == Question.REWARD:
        _reward(judge, world)
    elif question == Question.BEGIN:
        _begin(judge, world)
    elif not world.over:
        ship = world.ship
        crashed = ship.collided and ship.collision_kind == Terrain.DAMAGING_WALL
        # A ship that is at rest already must be free to turn on the spot, away from a wall.
        return crashed or _speed(ship) < _STALLED <= judge.root_speed
    return 0
