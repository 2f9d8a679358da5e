"""Reads the chart: how far a stop is, which way it lies, and what is left of the route."""

import math

from fairtick_agents.pilot.search.layout import Aim, Chart, Stop
from fairtick_agents.search.pick_ups import is_left
from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.ptsp.engine.layout import Ship
from fairtick_games.ptsp.flood import CELL, arrivals_at, distances_at

_STOP_PIXELS = 5.0  # what a pick-up is worth, beyond the way to it
_FARTHEST_AIM = 53.0
_BEND_SHARE, _BEND_PIXELS = 0.006, 1.7  # by which a nearly straight path may exceed its chord


@inlined
def length_of(across: float, down: float) -> float:
    return math.sqrt(across * across + down * down)


@inlined
def next_place(chart: Chart, ship: Ship, place: int) -> int:
    """The first place on the route, from this one on, whose stop the ship has not collected."""
    while place < chart.route_length:
        if is_left(chart.stops[chart.route[place]], ship):
            break
        place += 1
    return place


@kernel
def length_beyond(chart: Chart, ship: Ship, place: int) -> float:
    length, following = 0.0, next_place(chart, ship, place + 1)
    while following < chart.route_length:
        length += chart.stops[chart.route[place]].onward[chart.route[following]] + _STOP_PIXELS
        place, following = following, next_place(chart, ship, following + 1)
    return length


@inlined
def locate(chart: Chart, stop: Stop, x: float, y: float) -> tuple[float, int]:
    """The distance to a stop, interpolated between the cells around, and the nearest of those.

    Cells with no way to the stop do not count. If none has one, the result is infinity and -1.
    """
    x, y = (x + 0.5) / CELL - 0.5, (y + 0.5) / CELL - 0.5
    left, top = int(x), int(y)
    total, shares, largest, nearest = 0.0, 0.0, 0.0, -1
    for row in range(top, top + 2):
        for column in range(left, left + 2):
            if 0 <= column < chart.columns and 0 <= row < chart.rows:
                cell = row * chart.columns + column
                distance = distances_at(stop.distances).at[cell]
                if distance < math.inf:
                    share = abs((1 - abs(x - column)) * (1 - abs(y - row))) + 1e-6
                    total, shares = total + share * distance, shares + share
                    if share > largest:
                        largest, nearest = share, cell
    return (total / shares if shares else math.inf), nearest


@kernel
def _find_aim(chart: Chart, stop: Stop, cell: int, aim: Aim) -> None:
    arrivals = arrivals_at(stop.arrivals)
    across, down, flown = 0, 0, 0.0
    row, column = cell // chart.columns, cell % chart.columns
    while arrivals.at[cell] and flown < _FARTHEST_AIM:
        step = chart.steps[arrivals.at[cell] - 1]
        across, down, flown = across - step.across, down - step.down, flown + step.length
        cell -= step.down * chart.columns + step.across
        if flown > (1 + _BEND_SHARE) * CELL * length_of(across, down) + _BEND_PIXELS:
            break
    aim.column, aim.row = column + across, row + down
    aim.edition, aim.is_stop = chart.edition, not arrivals.at[cell]


@inlined
def aim_from(chart: Chart, stop: Stop, cell: int) -> tuple[float, float, int, bool]:
    """Where to fly from a cell: the point, its cell, and whether that is the stop itself."""
    if cell >= 0:
        aim = stop.aims[cell]
        if aim.edition != chart.edition:
            _find_aim(chart, stop, cell, aim)
        if not aim.is_stop:
            x, y = (aim.column + 0.5) * CELL - 0.5, (aim.row + 0.5) * CELL - 0.5
            return x, y, aim.row * chart.columns + aim.column, False
    return stop.x, stop.y, stop.cell, True
