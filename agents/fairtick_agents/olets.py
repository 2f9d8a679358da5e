"""The winner of the 2014 GVGAI competition."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from fairtick_agents.mcts import ROOT_TWO, Exploration
from fairtick_agents.search.expectimax_layout import MAX_TABOO, Expectimax
from fairtick_agents.searching import SearchAgent, Slice
from fairtick_games.core.records import allocate


@dataclass(kw_only=True)
class Olets(SearchAgent[Expectimax]):
    """Open-loop expectimax tree search: no rollouts, no depth limit, and a taboo on going back."""

    exploration: Exploration = ROOT_TWO
    epsilon: Annotated[
        float, Field(ge=0, le=1, description="The chance of selecting a child at random")
    ] = 0.05
    taboo_length: Annotated[
        int, Field(ge=0, le=MAX_TABOO, description="How many recent positions to avoid")
    ] = 15
    taboo_penalty: Annotated[
        float, Field(ge=0, le=1e6, description="What such a position costs in selection")
    ] = 0.5
    reuse: Annotated[bool, Field(description="Keep the chosen subtree for the next move")] = True

    def load(self) -> tuple[Expectimax, Slice[Expectimax]]:
        from fairtick_agents.search.expectimax import search_expectimax

        search = allocate(Expectimax)
        search.exploration, search.epsilon = self.exploration, self.epsilon
        search.reuse = self.reuse
        search.taboo_length, search.taboo_penalty = self.taboo_length, self.taboo_penalty
        return search, search_expectimax.load()
