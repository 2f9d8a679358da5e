"""How much is left to fly to the next stop, in pixels: the ranking of a pass that explores.

To the distance round the walls it adds a charge for inertia. That comes from a linear-quadratic
stand-in for the ship, which has a closed form: a point mass with drag must pass through the
path's next bend, pays for time and for the square of its thrust, and is paid for leaving with
speed in the direction of the bend after that. The stand-in only ranks; the engine does all flying.
"""

import math

from fairtick_agents.pilot.search.layout import DURATION_COUNT, Chart, Duration, Stop
from fairtick_agents.pilot.search.ways import aim_from, length_of, locate, next_place
from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.ptsp.engine.layout import Ship

_DRAG_TICKS = 100.0
_CRUISE = 1.2  # pixels a tick, at which the stand-in pays 1 for each pixel
_EFFORT = _DRAG_TICKS**2 / 2 / _CRUISE  # the price of thrust squared
_EXIT_WORTH = 160.0  # of a pixel a tick
_EXIT_SPEED = 0.5  # the usual one, which earns nothing
_SHORT_EXIT = 5.0  # pixels to the second bend, at which speed is worth half
_STOP_SLACK, _BEND_SLACK = 7.5, 2.7  # pixels by which either may be missed
_INERTIA_SHARE, _MOST_INERTIA = 0.2, 180.0
_HEADING_PIXELS, _SLIGHT_THRUST = 14.0, 0.03
_LOOKOUT_TICKS, _TROUBLE_SHARE, _MOST_TROUBLE = 7.5, 1.5, 90.0
_OFF_CHART_PIXELS = 5000.0

Vector = tuple[float, float]


def set_out_durations(chart: Chart) -> None:
    for index in range(DURATION_COUNT):
        duration = chart.durations[index]
        duration.ticks = ticks = (1 + index / 4) ** 2
        duration.kept = kept = (1 - 1 / _DRAG_TICKS) ** ticks
        duration.drift = drift = _DRAG_TICKS * (1 - kept)
        duration.speed_speed = _DRAG_TICKS / 2 * (1 - kept**2)
        duration.speed_place = drift**2 / 2
        place_place = _DRAG_TICKS**2 * (ticks - 2 * drift + duration.speed_speed)
        duration.per_place_place = 1 / place_place


@inlined
def _hop(
    duration: Duration, ship: Ship, aim: Vector, leaning: Vector, slack: float
) -> tuple[float, float, float]:
    """The least cost of being at `aim` after this duration, and the thrust to begin with."""
    lean_x, lean_y = leaning
    miss_x = aim[0] - ship.x - duration.drift * ship.vx - duration.speed_place * lean_x
    miss_y = aim[1] - ship.y - duration.drift * ship.vy - duration.speed_place * lean_y
    miss = length_of(miss_x, miss_y) + 1e-9
    needed = max(miss - slack, 0.0)
    paid = 2 * duration.kept * (lean_x * ship.vx + lean_y * ship.vy)
    paid += duration.speed_speed * (lean_x**2 + lean_y**2)
    cost = _CRUISE / 2 * duration.ticks + _EFFORT * (needed**2 * duration.per_place_place - paid)
    push = duration.drift * duration.per_place_place * needed / miss
    return cost, duration.kept * lean_x + push * miss_x, duration.kept * lean_y + push * miss_y


@inlined
def _inertia(chart: Chart, ship: Ship, aim: Vector, leaning: Vector, slack: float) -> float:
    """Climbs down to the best duration from a guess, and charges for facing the wrong way."""
    across, down = aim[0] - ship.x, aim[1] - ship.y
    distance = length_of(across, down) + 1e-9
    closing = max((across * ship.vx + down * ship.vy) / distance, 0.0)
    ticks = distance / (0.3 + 0.7 * closing + 0.003 * distance)
    index = guess = min(max(int(4 * math.sqrt(ticks)) - 4, 0), DURATION_COUNT - 2)
    best, direction = _hop(chart.durations[index], ship, aim, leaning, slack), 1
    while 0 <= index + direction < DURATION_COUNT:
        other = _hop(chart.durations[index + direction], ship, aim, leaning, slack)
        if other[0] < best[0]:
            best, index = other, index + direction
        elif index == guess and direction > 0:
            direction = -1
        else:
            break
    cost, thrust_x, thrust_y = best
    excess = cost - distance + 2 * _EFFORT * _EXIT_SPEED * length_of(leaning[0], leaning[1])
    excess = min(excess, _MOST_INERTIA + (excess - _MOST_INERTIA) / 10)
    thrust = length_of(thrust_x, thrust_y)
    askew = (thrust - thrust_x * ship.dx - thrust_y * ship.dy) / (thrust + _SLIGHT_THRUST)
    return _INERTIA_SHARE * excess + _HEADING_PIXELS * askew


@inlined
def _trouble_ahead(chart: Chart, stop: Stop, ship: Ship, aim: Vector, distance: float) -> float:
    """By how much walls and lava spoil the place to which the ship is drifting."""
    straight = length_of(aim[0] - ship.x, aim[1] - ship.y)
    ticks = min(_LOOKOUT_TICKS, straight / 2)
    x, y = ship.x + ticks * ship.vx, ship.y + ticks * ship.vy
    hoped = distance - straight + length_of(aim[0] - x, aim[1] - y)
    return _TROUBLE_SHARE * min(locate(chart, stop, x, y)[0] - hoped, _MOST_TROUBLE)


@kernel
def estimate(chart: Chart, ship: Ship, place: int) -> float:
    stop = chart.stops[chart.route[place]]
    distance, cell = locate(chart, stop, ship.x, ship.y)
    x, y, cell, is_stop = aim_from(chart, stop, cell)
    if distance < math.inf:
        distance += _trouble_ahead(chart, stop, ship, (x, y), distance)
    else:
        distance = _OFF_CHART_PIXELS + length_of(x - ship.x, y - ship.y)
    if is_stop:
        place = next_place(chart, ship, place + 1)
    leaning = (0.0, 0.0)  # the thrust that the pay for leaving calls for
    if place < chart.route_length:
        next_x, next_y, _, _ = aim_from(chart, chart.stops[chart.route[place]], cell)
        scale = _EXIT_WORTH / 2 / _EFFORT / (length_of(next_x - x, next_y - y) + _SHORT_EXIT)
        leaning = (scale * (next_x - x), scale * (next_y - y))
    slack = _STOP_SLACK if is_stop else _BEND_SLACK
    return distance + _inertia(chart, ship, (x, y), leaning, slack)
