"""The strongest general agent."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from fairtick import Budget, State
from fairtick_agents.configured import ConfiguredAgent
from fairtick_agents.portfolio.layout import MAX_HORIZON, Technique
from fairtick_agents.portfolio.strategy import Strategy
from fairtick_games.core.layout import NEUTRAL

_SEARCH_SHARE = 0.97  # the rest is for reading the plan out of the tree


@dataclass(kw_only=True)
class Portfolio(ConfiguredAgent):
    """Solves a game without chance across many ticks, and replans a chancy one at every move."""

    discount: Annotated[
        float, Field(gt=0, le=1, description="What a reward keeps per tick, when it replans")
    ] = 0.96
    horizon: Annotated[
        int, Field(ge=1, le=MAX_HORIZON, description="Ticks that a safe action lets it survive")
    ] = 16
    without: Annotated[
        Literal[
            "nothing",
            "thinking",
            "trail",
            "lookout",
            "kept-plan",
            "widening",
            "greed",
            "shaping",
            "baseline",
        ],
        Field(description="A technique to leave out, to measure what it adds"),
    ] = "nothing"

    def reset(self) -> None:
        vars(self).pop("_strategy", None)  # or both would hold their address space at once
        without = Technique[self.without.upper().replace("-", "_")]
        self._strategy = Strategy(discount=self.discount, horizon=self.horizon, without=without)

    def start(
        self, state: State, seat: int, weights: tuple[float, ...] | None, budget: Budget
    ) -> None:
        super().start(state, seat, weights, budget)
        self._strategy.start(state, budget)

    def act(self, state: State, budget: Budget) -> str:
        strategy = self._strategy
        code = strategy.choose(state, budget.part(_SEARCH_SHARE)) if state.actions else NEUTRAL
        tree = (strategy.near if strategy.mode == "react" else strategy.far).tree
        self.attach(mode=strategy.mode, iterations=tree.iterations, depth=tree.deepest)
        return state.game.action_names[code]
