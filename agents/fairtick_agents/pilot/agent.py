"""The agent itself."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from fairtick import Agent, Budget, State
from fairtick.errors import AgentError
from fairtick_games import Game
from fairtick_games.ptsp.game import PtspGame, PtspState

if TYPE_CHECKING:
    from fairtick_agents.pilot.cockpit import Flight


class Pilot(Agent):
    """For MO-PTSP: beam searches keep improving the whole remaining flight while it is flown."""

    def __init__(self) -> None:
        # Imported and loaded here, so that neither falls within the set-up time.
        from fairtick_agents.pilot.strategy import load_entries

        load_entries()
        self._game: object = None

    @classmethod
    def check_game(cls, game: Game, params: Mapping[str, Any]) -> None:
        if not isinstance(game, PtspGame):
            raise AgentError("it plays only MO-PTSP maps, such as ptsp/cave-3.")

    def start(
        self, state: State, seat: int, weights: tuple[float, ...] | None, budget: Budget
    ) -> None:
        from fairtick_agents.pilot.strategy import Strategy

        self.check_game(state.game, {})
        self._strategy = Strategy(cast(PtspState, state), weights, budget)
        self._game, self._thought = state.game, self._strategy.think()
        self._reported: Flight | None = None
        next(self._thought)

    def act(self, state: State, budget: Budget) -> str:
        if state.game is not self._game:
            self.start(state, state.seat, None, budget)
        cockpit = self._strategy.cockpit
        cockpit.begin_move(cast(PtspState, state), budget)
        next(self._thought)
        plan = cockpit.plan
        if plan is not self._reported and plan.is_complete:
            self._reported = plan
            self.attach(route=list(plan.route), cost=round(plan.cost, 1), end=plan.track.end)
        return state.game.action_names[plan.track.actions[state.tick]]
