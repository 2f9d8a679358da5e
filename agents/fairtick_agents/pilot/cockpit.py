"""Flies one plan, and runs passes beside it within each move's budget.

A pass may take many moves. So it is rooted at the state that the plan will have reached by the
time that it ends, and what it finds can take over from there.
"""

import ctypes
import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from time import perf_counter
from typing import TypeVar

from fairtick import Budget
from fairtick_agents.pilot.navigator import Route
from fairtick_agents.pilot.search.beam import conclude, search
from fairtick_agents.pilot.search.layout import ACTION_COUNT, MAX_TICKS, Beam, Style, Track
from fairtick_agents.searching import spend
from fairtick_games.core.records import allocate
from fairtick_games.ptsp.game import PtspState

Result = TypeVar("Result")
Job = Generator[None, None, Result]
"""Work that yields when the move's budget is spent, and goes on in the next move."""

_SET_UP_MOVES = 25
_USUAL_HELD_TICKS = 8
_FIRST_PACE = 3e6  # iterations a second, until they have been timed
_TIMED_MARGIN = 1.3  # on the time that a pass is expected to take
_LAST_SECONDS = 0.002  # of a move, in which no further slice is begun


@dataclass(eq=False)
class Flight:
    route: Route = ()
    cost: float = math.inf
    """Of the whole game. Infinite unless the flight is known to complete the map."""
    track: Track = field(default_factory=lambda: allocate(Track))

    @property
    def is_complete(self) -> bool:
        return self.cost < math.inf


def _address(track: Track) -> int:
    return ctypes.addressof(track)  # type: ignore[arg-type]


class Cockpit:
    def __init__(self, beam: Beam, state: PtspState, set_up: Budget) -> None:
        self.plan = Flight()
        self.lost: Flight | None = None
        """The complete plan that a late move threw the ship off, until that has been seen to."""
        self.state, self._budget, self._beam = state, set_up, beam
        self._pace, self._upsets = _FIRST_PACE, 0
        self._move_iterations = self._iterations_left() / _SET_UP_MOVES

    def begin_move(self, state: PtspState, budget: Budget) -> None:
        tick, last_action = state.tick, state.status.players[0].action
        if tick > self.state.tick and last_action != self.plan.track.actions[tick - 1]:
            self._upsets += 1
            if self.plan.is_complete:
                self.lost = self.plan
            self.plan = Flight(self.plan.route, math.inf, self.plan.track)
        self.state, self._budget = state, budget
        # One move that a hiccup cut short says little about the next.
        self._move_iterations = max(self._iterations_left(), 0.9 * self._move_iterations, 1)

    def _iterations_left(self) -> float:
        budget = self._budget
        if budget.calls_left is not None:
            return budget.calls_left / _USUAL_HELD_TICKS
        if budget.iterations_left is not None:
            return budget.iterations_left
        return budget.seconds_left * self._pace / _TIMED_MARGIN

    def width_for(self, ticks: float) -> float:
        """The width at which a pass gets through so many ticks in each move."""
        return self._move_iterations * _USUAL_HELD_TICKS / ACTION_COUNT / max(ticks, 1)

    def lead_for(self, style: Style, end: int) -> int:
        """How far ahead to root a pass that will run up to the tick `end`."""
        # A longer hold saves iterations, but no calls.
        held = style.held_ticks if self._budget.calls_left is None else _USUAL_HELD_TICKS
        per_tick = (ACTION_COUNT * style.width + 1) / held
        shortfall = per_tick * (end - self.state.tick) - self._iterations_left()
        return max(math.ceil(shortfall / (self._move_iterations + per_tick)), 0)

    def in_time(self, work: Iterator[None] | Job[Result]) -> Job[Result]:
        """Run work that makes no forward-model calls, and yields after each short slice."""
        while True:
            if self._budget.seconds_left < _LAST_SECONDS:
                yield
            try:
                next(work)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]

    def scout(self, style: Style, lead: int, route: Route) -> Job[bool]:
        """Explore until the ship reaches the root, and make the best flight so far the plan.

        Returns whether the pass came to its own end first.
        """
        beam, upsets = self._beam, self._upsets
        start = self._begin_pass(style, lead, route, None, MAX_TICKS)
        while not (has_ended := self._search()) and self.state.tick < beam.root_tick:
            yield
            if upsets != self._upsets:
                return False
        self.plan = flight = self._conclude(route, start)
        while flight.is_complete and not self._search():
            yield
        return has_ended

    def challenge(
        self, style: Style, lead: int, route: Route, guide: Flight | None, last_tick: int
    ) -> Job[Flight | None]:
        """Explore a route, or polish a guide. The flight becomes the plan if it is better.

        One that comes too late for that can still be a guide.
        """
        beam, upsets = self._beam, self._upsets
        start = self._begin_pass(style, lead, route, guide, last_tick)
        while not self._search():
            yield
            if upsets != self._upsets:
                return None
        if beam.best_cost == math.inf:
            return None
        flight = self._conclude(route, start)
        if self.state.tick <= beam.root_tick and flight.cost < self.plan.cost:
            self.plan = flight
        while not self._search():
            yield
        return flight

    def _begin_pass(
        self, style: Style, lead: int, route: Route, guide: Flight | None, last_tick: int
    ) -> int:
        beam = self._beam
        beam.style, beam.track = style, _address(self.plan.track)
        beam.guide = _address(guide.track) if guide else 0
        beam.chart.route_length = len(route)
        for place, pick_up in enumerate(route):
            beam.chart.route[place] = pick_up
        beam.root_tick, beam.last_tick = self.state.tick + lead, last_tick
        beam.fresh, beam.finished = True, False
        return self.state.tick

    def _conclude(self, route: Route, start: int) -> Flight:
        """Its poses are known once the beam has finished again."""
        flight = Flight(route, self._beam.best_cost)
        flight.track.start = start
        conclude.load()(self._beam, flight.track)
        return flight

    def _search(self) -> bool:
        """Returns whether the beam has finished."""
        beam = self._beam
        started, before = perf_counter(), beam.iterations
        spend(self._budget, beam, search.load(), self.state)
        took = perf_counter() - started
        self._pace += min(took / 0.1, 1) * ((beam.iterations - before) / took - self._pace)
        return beam.finished
