"""Finds a flight that completes a map. The flight is the proof that the map can be completed."""

import math
from typing import NamedTuple

from fairtick_games.ptsp.game import PtspGame, PtspState
from fairtick_games.ptsp.navigation import CELL, Navigation

_BEAM_WIDTH = 24
_HELD_TICKS = 15
_MOMENTUM_TICKS = 15


class _Flight(NamedTuple):
    state: PtspState
    actions: tuple[str, ...]  # each held for _HELD_TICKS


def find_flight(game: PtspGame) -> list[str]:
    """An action for each tick of a game. It is a win, unless the beam search found none."""
    navigation = Navigation(game.rules)
    order = _nearest_first(navigation)
    beam = [_Flight(game.start(), ())]
    while True:
        flights = [_extend(flight, action) for flight in beam for action in game.action_names]
        flying = [flight for flight in flights if not flight.state.over]
        won = [flight for flight in flights if flight.state.outcomes == ("win",)]
        if won or not flying:
            state, actions = (won or flights)[0]
            return [action for action in actions for _ in range(_HELD_TICKS)][: state.tick]
        flying.sort(key=lambda flight: _still_to_do(flight.state, navigation, order))
        # Flights that are much alike would crowd out the ones that get round a corner.
        distinct = {_likeness(flight.state): flight for flight in reversed(flying)}
        kept = {flight.actions for flight in distinct.values()}
        beam = [flight for flight in flying if flight.actions in kept][:_BEAM_WIDTH]


def _nearest_first(navigation: Navigation) -> list[int]:
    order, distances = [], navigation.from_start
    left = list(range(len(navigation.rules.waypoints)))
    while left:
        _, nearest = min((distances[navigation.cells[index]], index) for index in left)
        left.remove(nearest)
        order.append(nearest)
        distances = navigation.field(nearest)
    return order


def _extend(flight: _Flight, action: str) -> _Flight:
    state = flight.state.copy()
    for _ in range(_HELD_TICKS):
        state.step(action)
    return _Flight(state, (*flight.actions, action))


def _still_to_do(state: PtspState, navigation: Navigation, order: list[int]) -> tuple[int, float]:
    ship = state.ship
    left = [index for index in order if not ship.waypoints >> index & 1]
    field = navigation.field(left[0])

    def distance(ticks: int) -> float:
        row, column = int(ship.y + ticks * ship.vy) // CELL, int(ship.x + ticks * ship.vx) // CELL
        inside = 0 <= row < field.shape[0] and 0 <= column < field.shape[1]
        return float(field[row, column]) if inside else math.inf

    here = distance(0)
    return len(left), here + min(distance(_MOMENTUM_TICKS), here + _MOMENTUM_TICKS)


def _likeness(state: PtspState) -> tuple[int, ...]:
    ship = state.ship
    return tuple(map(round, (ship.x / 12, ship.y / 12, ship.vx * 2, ship.vy * 2, ship.dx, ship.dy)))
