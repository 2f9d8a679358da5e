"""What the multi-objective agents share: rewards, routes, and planning a macro-action ahead."""

import ctypes
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field

from fairtick import Budget, State
from fairtick_agents.multi_objective.routes import LegWeights, Route, check_route
from fairtick_agents.pareto.layout import MAX_DEPTH, Judge, Rule, VectorSearch
from fairtick_agents.searching import SearchAgent, spend
from fairtick_agents.weights import shares
from fairtick_games import Game
from fairtick_games.core.layout import NEUTRAL
from fairtick_games.ptsp.game import PtspGame

Memory = TypeVar("Memory", bound=VectorSearch)
Setting = TypeVar("Setting")

RULES = {"weighted-sum": Rule.WEIGHTED_SUM, "euclidean": Rule.EUCLIDEAN}
_MAP_MACRO_TICKS, _MAP_DEPTH = 15, 8
_WHOLE_GAME_DEPTH, _OPEN_ENDED_DEPTH = 100, 10
# The time to leave for one slice of planning, on the largest map.
_SURVEY_SECONDS, _DRAFT_SECONDS = 0.003, 0.025


def chosen(setting: Setting | None, default: Setting) -> Setting:
    return default if setting is None else setting


@dataclass(kw_only=True)
class VectorAgent(SearchAgent[Memory], Generic[Memory]):
    """A parameter that is left at None takes the paper's value for the kind of game."""

    macro_ticks: Annotated[
        int | None,
        Field(ge=1, le=1000, description="Ticks for which an action is held: 15 on maps, else 1"),
    ] = None
    depth: Annotated[
        int | None,
        Field(ge=1, le=MAX_DEPTH, description="Actions ahead: 8 on maps, 100 at sea, else 10"),
    ] = None
    route: Annotated[
        Route | None,
        Field(description="Maps: the pick-ups in order, canisters numbered after waypoints"),
    ] = None
    strict_order: Annotated[
        bool, Field(description="Maps: a pick-up out of the route's order fails a rollout")
    ] = False
    leg_weights: Annotated[
        LegWeights, Field(description="Maps: weights for the first legs, in place of the match's")
    ] = ()
    lava_cost: Annotated[
        float, Field(ge=1, le=100, description="Maps: what a pixel of lava counts in distances")
    ] = 1.0

    @classmethod
    def check_game(cls, game: Game, params: Mapping[str, Any]) -> None:
        if isinstance(game, PtspGame) and params.get("route"):
            check_route(params["route"], game.rules)

    def reset(self) -> None:
        # Imported and loaded here, so that neither falls within the set-up time.
        from fairtick_agents.multi_objective.judges import load_judges

        load_judges()
        super().reset()
        self._game: Game | None = None
        self._root: State | None = None
        self._held, self._held_until = "", 0
        self._planning: Iterator[float] = iter(())

    @abstractmethod
    def configure(self, on_map: bool) -> None:
        """Set the memory's own parameters, now that the kind of game is known."""

    def next_tick(self) -> None:
        """Called when a search goes on from the tick before."""

    def start(
        self, state: State, seat: int, weights: tuple[float, ...] | None, budget: Budget
    ) -> None:
        from fairtick_agents.multi_objective.judges import objective_judge

        super().start(state, seat, weights, budget)
        game = self._game = state.game
        memory, on_map = self.memory, isinstance(game, PtspGame)
        bounded = all(objective.bounds for objective in game.objectives)
        depth = _MAP_DEPTH if on_map else _WHOLE_GAME_DEPTH if bounded else _OPEN_ENDED_DEPTH
        memory.depth_limit = chosen(self.depth, depth)
        memory.macro_ticks = chosen(self.macro_ticks, _MAP_MACRO_TICKS if on_map else 1)
        self.configure(on_map)
        if isinstance(game, PtspGame):
            self._planning = self._plan_flight(game, weights)
            self._finish_planning(budget)
        else:
            self._appoint(objective_judge(game, seat, weights))

    def _appoint(self, judge: Judge) -> None:
        self._judge = judge
        self.memory.judge = ctypes.addressof(judge)  # type: ignore[arg-type]

    def _plan_flight(self, game: PtspGame, weights: tuple[float, ...] | None) -> Iterator[float]:
        """Yields, between slices of the work, the seconds that the next may need."""
        from fairtick_agents.multi_objective.judges import route_judge
        from fairtick_agents.multi_objective.planner import draft_routes
        from fairtick_games.ptsp.navigation import Navigation

        overall = shares(weights, len(game.objectives))
        self._navigation = Navigation(game.rules, self.lava_cost)
        for _ in self._navigation.survey():
            yield _SURVEY_SECONDS
        yield _DRAFT_SECONDS
        route = list(self.route or ())
        if not route:
            for draft in draft_routes(self._navigation, fuel_weight=overall[1]):
                route = draft
                yield _DRAFT_SECONDS
        check_route(route, game.rules)
        self.attach(route=route)
        legs = [shares(leg, len(overall)) for leg in self.leg_weights] + [overall] * len(route)
        judge = route_judge(self._navigation, route, legs)
        judge.horizon = self.memory.depth_limit * self.memory.macro_ticks
        judge.strict_order = self.strict_order
        self._appoint(judge)

    def _finish_planning(self, budget: Budget) -> bool:
        """Plan on for as long as there is time. Returns whether that was enough."""
        return all(needed < budget.seconds_left for needed in self._planning)

    def act(self, state: State, budget: Budget) -> str:
        if state.game is not self._game:
            self.start(state, state.seat, None, budget)
        if not self._finish_planning(budget):
            return state.game.action_names[NEUTRAL]
        if self.memory.macro_ticks == 1:
            return super().act(state, budget)
        if state.tick >= self._held_until:
            self._hold_next_action(state)
        if budget.calls_left is not None and budget.calls_left < self._held_until - state.tick:
            self._root = None  # the budget does not even reach the end of the held action
            return self._held
        root = self._after_held_action(state)
        # After a late move the game is not where the search expected it to be.
        if self._root is not None and root.digest() == self._root.digest():
            self.next_tick()
        else:
            self._root = root if self.prepare(root) else None
        if self._root is not None:
            spend(budget, self.memory, self._run, self._root)
        return self._held

    def _hold_next_action(self, state: State) -> None:
        """With nothing searched yet, as on the first tick, wait for one tick."""
        if self._root is None or not self.memory.iterations:
            self._held, self._held_until = state.game.action_names[NEUTRAL], state.tick + 1
        else:
            self.attach(**self.figures())
            self._held = self._choices[self.memory.answer]
            self._held_until = state.tick + self.memory.macro_ticks

    def _after_held_action(self, state: State) -> State:
        actions = [state.game.action_names[NEUTRAL]] * state.game.players
        actions[state.seat] = self._held
        future = state.copy()
        for _ in range(self._held_until - state.tick):
            future.step(*actions)
        return future
