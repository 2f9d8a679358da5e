"""Charts the map for the compiled search, and proposes routes over it."""

import math
from collections.abc import Generator, Iterator

from fairtick_agents.pilot.search.estimate import set_out_durations
from fairtick_agents.pilot.search.layout import Chart, Weights
from fairtick_agents.pilot.search.routes import (
    MAX_PROPOSALS,
    PLACE_COUNT,
    Router,
    anneal,
    measure_legs,
)
from fairtick_agents.search.pick_ups import MAX_STOPS, locate_pick_up
from fairtick_games.core.records import allocate
from fairtick_games.ptsp.definition import Map
from fairtick_games.ptsp.engine.layout import TANK
from fairtick_games.ptsp.game import PtspState
from fairtick_games.ptsp.navigation import CELL, STEPS, Navigation

Route = tuple[int, ...]
"""Indices into the map's `pick_ups`."""

_LAVA_SHARE, _MOST_LAVA_COST = 1.15, 10.0
_COOLINGS, _COOLING_STEPS = 4, 25
_HOT, _COLD = 0.4, 0.02  # shares of the cost of a leg
_SLICE_STOPS = 80_000  # weighed between two looks at the clock: about half a millisecond
_USUAL_LEG_TICKS = 100
_TIMER_SHARE, _LEAST_TIMER_SHARE, _CAUTION = 0.8, 0.3, 0.8


class Navigator:
    """Its long jobs are generators, which yield wherever they may be put off to the next move."""

    def __init__(self, rules: Map, chart: Chart, seed: int) -> None:
        self._rules, self._chart = rules, chart
        self._router = router = allocate(Router)
        router.chance.state, router.ticks_per_waypoint = seed, rules.ticks_per_waypoint
        router.waypoint_count, router.pick_up_count = len(rules.waypoints), len(rules.pick_ups)
        router.timer_share = _TIMER_SHARE
        self._navigation: Navigation | None = None  # the chart points into its arrays

    def survey(self, weights: Weights) -> Iterator[None]:
        """Chart the ways that suit these weights, and propose routes by them from now on."""
        self._router.weights, chart = weights, self._chart
        lava_cost = 1 + _LAVA_SHARE * weights.damage / (weights.time + weights.fuel)
        self._navigation = navigation = Navigation(self._rules, min(lava_cost, _MOST_LAVA_COST))
        yield from navigation.survey()
        chart.edition += 1
        chart.rows, chart.columns = navigation.lava.shape
        chart.lava = navigation.lava.ctypes.data
        set_out_durations(chart)
        for index, (down, across) in enumerate(STEPS):
            step = chart.steps[index]
            step.down, step.across, step.length = down, across, CELL * math.hypot(down, across)
        for pick_up in range(len(self._rules.pick_ups)):
            self._set_out_stop(navigation, pick_up)
            yield
        for pick_up, (x, y) in enumerate(self._rules.pick_ups):
            measure_legs.load()(self._router, chart, pick_up, x, y)
            yield

    def _set_out_stop(self, navigation: Navigation, pick_up: int) -> None:
        stop = self._chart.stops[pick_up]
        locate_pick_up(stop, self._rules, pick_up)
        row, column = navigation.cells[pick_up]
        stop.cell = row * self._chart.columns + column
        paths = navigation.paths((row, column))
        stop.distances, stop.arrivals = paths.distances.ctypes.data, paths.arrivals.ctypes.data
        for other, cell in enumerate(navigation.cells):
            distance = paths.distances[cell]
            stop.onward[other] = distance if distance < math.inf else 0

    def grow_cautious(self) -> None:
        """Favour routes whose longest legs are shorter."""
        self._router.timer_share = max(_CAUTION * self._router.timer_share, _LEAST_TIMER_SHARE)

    def propose(self, state: PtspState, known: Route) -> Generator[None, None, list[Route]]:
        """Routes from this state, the most promising first. The search starts from a known one."""
        router, ship = self._router, state.ship
        measure_legs.load()(router, self._chart, MAX_STOPS, ship.x, ship.y)
        router.tick, router.damage, router.vx, router.vy = state.tick, ship.damage, ship.vx, ship.vy
        router.fuel_used, router.ticks_left = TANK - ship.fuel, ship.ticks_left
        collected = ship.waypoints | ship.canisters << router.waypoint_count
        known = known or self._nearest_first()
        everything = dict.fromkeys((*known, *range(router.pick_up_count)))
        left = [pick_up for pick_up in everything if not collected >> pick_up & 1]
        router.stop_count = len(left)
        for index, pick_up in enumerate(left):
            router.current.stops[index] = pick_up
        for index in range(MAX_PROPOSALS):
            router.proposals[index].cost = math.inf

        count = min(_SLICE_STOPS // len(left), 5 * len(left) ** 2)
        weights = router.weights
        leg_cost = _USUAL_LEG_TICKS * (weights.time + weights.fuel + weights.damage / 4)
        for _ in range(_COOLINGS):
            for step in range(_COOLING_STEPS):
                temperature = leg_cost * _HOT * (_COLD / _HOT) ** (step / (_COOLING_STEPS - 1))
                anneal.load()(router, temperature, count)
                yield
        orders = [router.proposals[index] for index in range(MAX_PROPOSALS)]
        return [
            tuple(order.stops[index] for index in range(order.length))
            for order in sorted(orders, key=lambda order: order.cost)
            if order.cost < math.inf
        ]

    def _nearest_first(self) -> Route:
        route, left = [MAX_STOPS], list(range(self._router.waypoint_count))
        while left:
            row = route[-1] * PLACE_COUNT
            _, nearest = min((self._router.legs[row + stop].pixels, stop) for stop in left)
            left.remove(nearest)
            route.append(nearest)
        return tuple(route[1:])
