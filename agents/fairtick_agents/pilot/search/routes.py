"""Proposes routes: simulated annealing on a rough cost, which remembers the best that it met.

An order lists every pick-up that is left. The game ends with the last waypoint, so canisters
after that one are not part of the route.
"""

import math
from typing import Annotated

from fairtick_agents.pilot.search.cost import cost_of
from fairtick_agents.pilot.search.layout import Chart, Stop, Weights
from fairtick_agents.pilot.search.ways import length_of, locate
from fairtick_agents.search.pick_ups import MAX_STOPS
from fairtick_games.core.chance import draw_below, draw_float
from fairtick_games.core.compiled import entry, inlined, kernel
from fairtick_games.core.layout import Generator
from fairtick_games.core.records import Array, Record, UInt8, record
from fairtick_games.ptsp.engine.layout import CANISTER_FUEL, FATAL_DAMAGE, TANK, WAYPOINT_FUEL
from fairtick_games.ptsp.flood import CELL, arrivals_at, distances_at

PLACE_COUNT = MAX_STOPS + 1  # the last is the ship's own
MAX_PROPOSALS = 32

_TICKS_PER_PIXEL, _TICKS_PER_STOP = 0.52, 12.0
_TURN_BACK_TICKS = 60.0  # at a stop or between two
_THRUST_SHARE = 0.88
_RESERVE = 0.9  # the share of the tank, and of the hull, that a route should stay within
_SHORTFALL_COST = 10.0  # for each unit beyond that
_LONGEST_SHIFT = 3
_HEADING_PIXELS = 50.0  # over which the direction at either end of a leg is taken
_UNREACHABLE_PIXELS = 3000.0


@record
class Leg(Record):
    pixels: float
    lava: float  # its share of them
    # The unit vectors along which it sets off and arrives.
    off_x: float
    off_y: float
    in_x: float
    in_y: float


@record
class Order(Record):
    cost: float
    length: int  # up to the last waypoint
    stops: Annotated[Array[UInt8], MAX_STOPS]


@record
class Router(Record):
    chance: Generator
    weights: Weights
    waypoint_count: int
    pick_up_count: int
    ticks_per_waypoint: int
    timer_share: float  # that a leg should stay within
    legs: Annotated[Array[Leg], PLACE_COUNT * PLACE_COUNT]

    # The ship.
    tick: int
    vx: float
    vy: float
    fuel_used: int
    damage: int
    ticks_left: int

    stop_count: int
    current: Order
    trial: Order
    proposals: Annotated[Array[Order], MAX_PROPOSALS]
    worst: int  # of those


@kernel
def _measure_leg(chart: Chart, stop: Stop, x: float, y: float, leg: Leg) -> None:
    cell = locate(chart, stop, x, y)[1]
    leg.pixels, leg.lava = 0.0, 0.0
    off_x, off_y = in_x, in_y = stop.x - x, stop.y - y
    if cell < 0:
        leg.pixels = _UNREACHABLE_PIXELS + length_of(off_x, off_y)
    while cell >= 0 and arrivals_at(stop.arrivals).at[cell]:
        step = chart.steps[arrivals_at(stop.arrivals).at[cell] - 1]
        cell -= step.down * chart.columns + step.across
        here_x, here_y = (cell % chart.columns + 0.5) * CELL, (cell // chart.columns + 0.5) * CELL
        if leg.pixels < _HEADING_PIXELS:
            off_x, off_y = here_x - x, here_y - y
        if length_of(stop.x - here_x, stop.y - here_y) > _HEADING_PIXELS:
            in_x, in_y = stop.x - here_x, stop.y - here_y
        leg.pixels += step.length
        leg.lava += step.length * distances_at(chart.lava).at[cell]
    leg.lava /= leg.pixels + 1e-9
    off, arriving = length_of(off_x, off_y) + 1e-9, length_of(in_x, in_y) + 1e-9
    leg.off_x, leg.off_y = off_x / off, off_y / off
    leg.in_x, leg.in_y = in_x / arriving, in_y / arriving


@entry("the pilot's routes")
def measure_legs(router: Router, chart: Chart, place: int, x: float, y: float) -> None:
    """From the place at this point to every stop."""
    for stop in range(router.pick_up_count):
        _measure_leg(chart, chart.stops[stop], x, y, router.legs[place * PLACE_COUNT + stop])


@kernel
def _appraise(router: Router, order: Order) -> None:
    order.length = router.stop_count
    while order.stops[order.length - 1] >= router.waypoint_count:
        order.length -= 1
    time, fuel, damage = float(router.tick), float(router.fuel_used), float(router.damage)
    before, in_x, in_y = MAX_STOPS, router.vx, router.vy
    deadline, shortfall = time + router.timer_share * router.ticks_left, 0.0
    for index in range(order.length):
        stop = order.stops[index]
        leg = router.legs[before * PLACE_COUNT + stop]
        turn = (1 - in_x * leg.off_x - in_y * leg.off_y) / 2
        bend = (1 - leg.in_x * leg.off_x - leg.in_y * leg.off_y) / 2
        ticks = _TICKS_PER_PIXEL * leg.pixels + _TICKS_PER_STOP + _TURN_BACK_TICKS * (turn + bend)
        time, fuel, damage = time + ticks, fuel + _THRUST_SHARE * ticks, damage + leg.lava * ticks
        shortfall += max(fuel - _RESERVE * TANK, 0.0)
        if stop < router.waypoint_count:
            shortfall += max(time - deadline, 0.0)
            deadline = time + router.timer_share * router.ticks_per_waypoint
        fuel = max(fuel - (WAYPOINT_FUEL if stop < router.waypoint_count else CANISTER_FUEL), 0.0)
        before, in_x, in_y = stop, leg.in_x, leg.in_y
    shortfall += max(damage - _RESERVE * FATAL_DAMAGE, 0.0)
    order.cost = cost_of(router.weights, time, fuel, damage) + _SHORTFALL_COST * shortfall


@inlined
def _copy(router: Router, target: Order, source: Order) -> None:
    target.cost, target.length = source.cost, source.length
    for index in range(router.stop_count):
        target.stops[index] = source.stops[index]


@kernel
def _reverse(order: Order, first: int, end: int) -> None:
    for index in range((end - first) // 2):
        left, right = first + index, end - 1 - index
        order.stops[left], order.stops[right] = order.stops[right], order.stops[left]


@kernel
def _rearrange(router: Router, order: Order) -> None:
    """Reverse a stretch, or move a few stops from one of its ends to the other."""
    chance = router.chance
    one, other = draw_below(chance, order.length), draw_below(chance, router.stop_count)
    first, end = min(one, other), max(one, other) + 1
    moved = min(1 + draw_below(chance, 1 + draw_below(chance, _LONGEST_SHIFT)), end - first)
    kind = draw_below(chance, 3)
    _reverse(order, first, end)
    if kind == 1:
        _reverse(order, first + moved, end)
    elif kind == 2:
        _reverse(order, first, end - moved)


@kernel
def _remember(router: Router, order: Order) -> None:
    for index in range(MAX_PROPOSALS):
        if router.proposals[index].cost == order.cost:
            return
    _copy(router, router.proposals[router.worst], order)
    for index in range(MAX_PROPOSALS):
        if router.proposals[index].cost > router.proposals[router.worst].cost:
            router.worst = index


@entry("the pilot's routes")
def anneal(router: Router, temperature: float, count: int) -> None:
    current, trial = router.current, router.trial
    _appraise(router, current)
    if current.cost < router.proposals[router.worst].cost:
        _remember(router, current)
    for _ in range(count):
        _copy(router, trial, current)
        _rearrange(router, trial)
        _appraise(router, trial)
        if trial.cost < router.proposals[router.worst].cost:
            _remember(router, trial)
        if trial.cost <= current.cost - temperature * math.log(1 - draw_float(router.chance)):
            _copy(router, current, trial)
