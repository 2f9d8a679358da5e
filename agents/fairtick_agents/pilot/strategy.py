"""What the pilot thinks about, and in which order.

First it needs a plan that completes the map. Then it runs races: many routes are explored with
narrow beams, and ever fewer of the flights found are polished with ever wider ones.
"""

import random
from operator import attrgetter

from fairtick import Budget
from fairtick_agents.pilot.cockpit import Cockpit, Flight, Job
from fairtick_agents.pilot.navigator import Navigator, Route
from fairtick_agents.pilot.search.beam import conclude, search
from fairtick_agents.pilot.search.cost import set_weights
from fairtick_agents.pilot.search.layout import MAX_WIDTH, Beam, Style, Weights
from fairtick_agents.pilot.search.routes import anneal, measure_legs
from fairtick_agents.pilot.styles import exploring, polishing
from fairtick_agents.weights import shares
from fairtick_games.core.records import allocate
from fairtick_games.ptsp.flood import spread
from fairtick_games.ptsp.game import PtspState

_SCOUTING_PACE = 3  # the fewest ticks that a scout should gain on each move
_SCOUTING_WIDTH, _SCOUTING_TICKS = 40, 300
_TRIES_PER_ROUTE = 2
_HASTE = (0.9, 0.05, 0.05)
_LEAST_WIDTH = 24
_BEST_ROUTES, _OTHER_ROUTES = 8, 8  # in a race
_HEATS = ((8, 1), (4, 2), (2, 4), (1, 8))  # flights, and their width beside an explorer's
_PASSES_PER_HEAT = 2
_FIRST_MOVES, _MOST_MOVES, _GROWTH = 0.35, 2.0, 1.5  # that an explorer takes, race by race
_RECOVERY_MOVES = (0.5, 2.0)
_HOPELESS, _PATIENCE_TICKS = 2, 100  # times the plan's remaining ticks, and so many more


def load_entries() -> None:
    for compiled in (spread, measure_legs, anneal, search, conclude):
        compiled.load()


class Strategy:
    def __init__(self, state: PtspState, weights: tuple[float, ...] | None, set_up: Budget) -> None:
        beam = allocate(Beam)
        set_weights(beam.weights, shares(weights, len(state.game.objectives)))
        beam.chance.state, self._weights = state.draw_seed(), beam.weights
        self.cockpit = Cockpit(beam, state, set_up)
        self._navigator = Navigator(state.game.rules, beam.chart, state.draw_seed())
        self._chance = random.Random(state.draw_seed())
        self._rivals: list[Flight] = []
        self._exploring_weights = self._weights

    def think(self) -> Job[None]:
        cockpit, moves = self.cockpit, _FIRST_MOVES
        yield from cockpit.in_time(self._navigator.survey(self._weights))
        while True:
            yield from self._secure_plan()
            before, width = cockpit.plan.cost, self._width(moves)
            yield from self._race(width)
            moves = min(_GROWTH * moves, _MOST_MOVES)
            if cockpit.plan.cost == before and width * _HEATS[-1][1] >= MAX_WIDTH:
                while not cockpit.lost:  # even the widest beam found nothing better
                    yield
            yield

    def _width(self, moves: float) -> int:
        """Of a pass that takes about so many moves."""
        cockpit = self.cockpit
        width = moves * cockpit.width_for(cockpit.plan.track.end - cockpit.state.tick)
        return int(min(max(width, _LEAST_WIDTH), MAX_WIDTH))

    def _secure_plan(self) -> Job[None]:
        cockpit = self.cockpit
        while not cockpit.plan.is_complete:
            guide, cockpit.lost = cockpit.lost, None
            yield from self._recover(guide) if guide else self._scout()

    def _recover(self, guide: Flight) -> Job[None]:
        """Steer back towards the plan that a late move spoilt."""
        for moves in _RECOVERY_MOVES:
            if not self.cockpit.plan.is_complete:
                yield from self._polish(guide, self._width(moves), boldness=0)

    def _scout(self) -> Job[None]:
        """Look as far ahead as the budget allows, over and over, until the end is in sight."""
        cockpit, failures, has_ended = self.cockpit, 0, False
        routes = yield from self._propose()
        while True:
            affordable = min(max(cockpit.width_for(_SCOUTING_PACE), 2), MAX_WIDTH)
            width = int(min(_SCOUTING_WIDTH * (1 + failures), affordable))
            style = exploring(
                self._exploring_weights, width, self._chance, min(1 + failures / 2, 3)
            )
            tick = cockpit.state.tick
            ahead = max(cockpit.plan.track.end - tick, 0)
            # A plan that is known to fail is left as soon as can be.
            horizon = _SCOUTING_TICKS if has_ended else max(2 * ahead, _SCOUTING_TICKS)
            lead = min(cockpit.lead_for(style, tick + horizon), ahead // 2)
            route = self._chance.choice(routes[: 1 + failures // _TRIES_PER_ROUTE])
            has_ended = yield from cockpit.scout(style, lead, route)
            if cockpit.plan.is_complete:
                return
            yield
            failures += has_ended
            if has_ended and failures % _TRIES_PER_ROUTE == 1:
                yield from self._make_haste()
                routes = yield from self._propose()

    def _make_haste(self) -> Job[None]:
        """Detours may outlast the timer, so explore for speed. Polishing still has the weights."""
        self._navigator.grow_cautious()
        if self._exploring_weights is self._weights:
            self._exploring_weights = Weights()
            set_weights(self._exploring_weights, _HASTE)
            yield from self.cockpit.in_time(self._navigator.survey(self._exploring_weights))

    def _propose(self) -> Job[list[Route]]:
        cockpit = self.cockpit
        return cockpit.in_time(self._navigator.propose(cockpit.state, cockpit.plan.route))

    def _race(self, width: int) -> Job[None]:
        routes = yield from self._propose()
        others = routes[_BEST_ROUTES:]
        others = self._chance.sample(others, min(_OTHER_ROUTES, len(others)))
        flights = self._rivals
        for route in routes[:_BEST_ROUTES] + others:
            yield from self._secure_plan()
            style = exploring(self._exploring_weights, width, self._chance, 1.2)
            if flight := (yield from self._challenge(style, route)):
                flights.append(flight)
        for count, factor in _HEATS:
            entrants = sorted(dict.fromkeys([self.cockpit.plan, *flights]), key=attrgetter("cost"))
            self._rivals, flights = entrants[1:], []  # the last runners-up enter the next race
            for entrant in entrants[:count]:
                flights += yield from self._run_heat(entrant, min(factor * width, MAX_WIDTH))

    def _run_heat(self, flight: Flight, width: int) -> Job[list[Flight]]:
        """A rival gives way even to a worse result, as its own start may no longer be in reach."""
        cockpit = self.cockpit
        for _ in range(_PASSES_PER_HEAT):
            is_plan = flight.track is cockpit.plan.track
            yield from self._secure_plan()
            if is_plan:
                yield from self._polish(cockpit.plan, width, self._chance.random() ** 0.5)
                flight = cockpit.plan
            elif result := (yield from self._polish(flight, width, boldness=1)):
                flight = result
            else:
                return []
        return [flight] if flight.is_complete else []

    def _polish(self, guide: Flight, width: int, boldness: float) -> Job[Flight | None]:
        style = polishing(self._weights, width, self._chance, guide.track, boldness)
        return self._challenge(style, guide.route, guide)

    def _challenge(
        self, style: Style, route: Route, guide: Flight | None = None
    ) -> Job[Flight | None]:
        cockpit = self.cockpit
        tick, end = cockpit.state.tick, (guide or cockpit.plan).track.end
        last_tick = tick + _HOPELESS * (end - tick) + _PATIENCE_TICKS
        return cockpit.challenge(style, cockpit.lead_for(style, end), route, guide, last_tick)
