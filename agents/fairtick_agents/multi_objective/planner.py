"""Plans the order in which to visit a map's pick-ups.

A route costs its length plus a charge for each turn, as a ship with inertia must brake to turn
back (after Powley, Whitehouse and Cowling, 2013). Local search orders the waypoints, and then each
canister goes in where it costs least, if it is worth that.
"""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fairtick_games.ptsp.navigation import Grid, Navigation

_TURN_BACK_PIXELS = 100.0
_HEADING_CELLS = 6  # over which the direction of leaving a place is taken
_UNREACHABLE_PIXELS = 5000.0
_SEARCH_EFFORT = 200_000  # stops weighed in one pass over all the restarts
_MOST_RESTARTS = 20
_CANISTER_PIXELS = 250.0  # the longest detour, which is for a fuel weight of two thirds or more
_PIXELS_PER_CANISTER = 400.0  # the flight that makes room in the tank for one
_SAFE_PIXELS_PER_TICK = 0.7

Routes = NDArray[np.intp]


def distance_table(navigation: Navigation) -> Grid:
    """At [from, to], where the start comes after the pick-ups. Every entry is finite."""
    places = np.array([*navigation.rules.pick_ups, navigation.rules.start])
    rows, columns = np.array([*navigation.cells, navigation.start_cell]).T
    table = np.array([field[rows, columns] for field in _fields(navigation)])
    straight = np.linalg.norm(places[:, None] - places, axis=2)
    return np.where(np.isfinite(table), table, straight + _UNREACHABLE_PIXELS)


def _fields(navigation: Navigation) -> list[Grid]:
    return [*map(navigation.field, range(len(navigation.cells))), navigation.from_start]


def _headings(navigation: Navigation) -> Grid:
    """At [from, to], the unit vector along which the shortest path sets off."""
    cells = np.array([*navigation.cells, navigation.start_cell])
    steps = np.array(list(itertools.product((0, -1, 1), repeat=2)))
    moves = []
    for field in _fields(navigation):
        here = cells
        for _ in range(_HEADING_CELLS):
            around = np.clip(here[:, None] + steps, 0, np.array(field.shape) - 1)
            here = around[np.arange(len(here)), field[around[..., 0], around[..., 1]].argmin(1)]
        moves.append(here - cells)
    vectors = np.stack(moves, axis=1)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=2, keepdims=True), 1))


class _Costs:
    def __init__(self, legs: Grid, headings: Grid) -> None:
        self.legs, self.start = legs, len(legs) - 1
        # At [a, b, c]: 0 for flying straight through b, and 1 for leaving it the way one came.
        self._turns = (1 + np.einsum("bad,bcd->abc", headings, headings)) / 2

    def of(self, routes: Routes) -> Grid:
        """The cost of each row."""
        stops = np.insert(routes, 0, self.start, axis=1)
        length = self.legs[stops[:, :-1], stops[:, 1:]].sum(axis=1)
        turns = self._turns[stops[:, :-2], stops[:, 1:-1], stops[:, 2:]].sum(axis=1)
        return np.asarray(length + _TURN_BACK_PIXELS * turns)


def plan_route(navigation: Navigation, fuel_weight: float = 1 / 3) -> list[int]:
    """Every waypoint and some canisters, as indices into the map's `pick_ups`."""
    *_, route = draft_routes(navigation, fuel_weight)
    return route


def draft_routes(navigation: Navigation, fuel_weight: float) -> Iterator[list[int]]:
    """The steps of `plan_route`, each of which fits in a move. The last draft is its result."""
    legs, count = distance_table(navigation), len(navigation.rules.waypoints)
    nearest_first = _nearest_first(legs, count)
    yield nearest_first.tolist()
    headings = _headings(navigation)
    yield nearest_first.tolist()
    costs = _Costs(legs, headings)
    yield nearest_first.tolist()
    moves, chance = _rearrangements(count), np.random.default_rng(0)
    restarts = min(_MOST_RESTARTS, _SEARCH_EFFORT // moves.size)
    orders = np.array([nearest_first, *(chance.permutation(count) for _ in range(restarts))])
    for order in orders:
        yield order.tolist()
        while best := int(costs.of(order[moves]).argmin()):
            order[:] = order[moves[best]]
            yield order.tolist()
    route: list[int] = orders[costs.of(orders).argmin()].tolist()
    yield route
    yield from _add_canisters(
        route, costs, navigation, _CANISTER_PIXELS * min(1.5 * fuel_weight, 1)
    )


def _nearest_first(legs: Grid, count: int) -> Routes:
    route, left = [len(legs) - 1], list(range(count))
    while left:
        route.append(left.pop(int(legs[route[-1], left].argmin())))
    return np.array(route[1:])


def _rearrangements(count: int) -> Routes:
    """Permutations: none, each reversal of a stretch, and each move of up to three stops."""
    same = list(range(count))
    moves = [same]
    for first, last in itertools.combinations(range(count + 1), 2):
        stretch, rest = same[first:last], same[:first] + same[last:]
        moves.append(rest[:first] + stretch[::-1] + rest[first:])
        if len(stretch) <= 3:
            moves += [rest[:place] + stretch + rest[place:] for place in range(len(rest) + 1)]
    return np.array(moves)


def _add_canisters(
    route: list[int], costs: _Costs, navigation: Navigation, worth: float
) -> Iterator[list[int]]:
    rules = navigation.rules
    longest_leg = _SAFE_PIXELS_PER_TICK * rules.ticks_per_waypoint
    for canister in range(len(rules.waypoints), len(rules.pick_ups)):
        stops = [costs.start, *route]
        flown = np.r_[0, costs.legs[stops[:-1], stops[1:]].cumsum()]
        refills = [flown[at] for at, stop in enumerate(stops) if stop >= len(rules.waypoints)]
        options = [route]
        for place, (before, after) in enumerate(itertools.pairwise(stops)):
            arrival = flown[place] + costs.legs[before, canister]
            has_room = min(abs(arrival - refill) for refill in refills) > _PIXELS_PER_CANISTER
            # A canister does not reset the timer.
            in_time = costs.legs[before, canister] + costs.legs[canister, after] < longest_leg
            if has_room and in_time:
                options.append([*route[:place], canister, *route[place:]])
        route = min(options, key=lambda each: costs.of(np.array([each]))[0] - worth * len(each))
        yield route
