"""The agent itself."""

from typing import TYPE_CHECKING

from fairtick import Agent, Budget, State
from fairtick.errors import AgentError
from fairtick_games.ptsp.game import PtspState

if TYPE_CHECKING:
    from fairtick_agents.pilot.cockpit import Flight


class Pilot(Agent):
    """For MO-PTSP: beam searches keep improving the whole remaining flight while it is flown."""

    def __init__(self) -> None:
        # Imported and loaded here, so that neither falls within the set-up time.
        from fairtick_agents.pilot.strategy import load_entries

        load_entries()
        self._game: object = None

    def start(
        self, state: State, seat: int, weights: tuple[float, ...] | None, budget: Budget
    ) -> None:
        from fairtick_agents.pilot.strategy import Strategy

        self._strategy = Strategy(_on_map(state), weights, budget)
        self._game, self._thought = state.game, self._strategy.think()
        self._reported: Flight | None = None
        next(self._thought)

    def act(self, state: State, budget: Budget) -> str:
        if state.game is not self._game:
            self.start(state, state.seat, None, budget)
        cockpit = self._strategy.cockpit
        cockpit.begin_move(_on_map(state), budget)
        next(self._thought)
        plan = cockpit.plan
        if plan is not self._reported and plan.is_complete:
            self._reported = plan
            self.attach(route=list(plan.route), cost=round(plan.cost, 1), end=plan.track.end)
        return state.game.action_names[plan.track.actions[state.tick]]


def _on_map(state: State) -> PtspState:
    if not isinstance(state, PtspState):
        raise AgentError("pilot plays only MO-PTSP maps, such as ptsp/cave-3; this is not one.")
    return state
