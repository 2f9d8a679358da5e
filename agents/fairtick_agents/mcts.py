"""Plain Monte Carlo tree search, and the base of the agents that guide it."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from fairtick_agents.search.tree_layout import MAX_DEPTH, Scaling, TreeSearch
from fairtick_agents.searching import SearchAgent, Slice
from fairtick_games.core.records import allocate

ROOT_TWO = math.sqrt(2)
Loop = Annotated[
    Literal["open", "closed"],
    Field(description="An open loop replays a node's actions; a closed one keeps its first state"),
]
Exploration = Annotated[float, Field(ge=0, le=1e6, description="The constant C of UCB1")]


@dataclass(kw_only=True)
class Mcts(SearchAgent[TreeSearch]):
    """Monte Carlo tree search with uniform rollouts, as in GVGAI's sample agent.

    The open loop is today's version, which rescales values by each parent's bounds. The closed
    loop is that of 2015, in which all nodes share one pair of bounds for the whole game.
    """

    depth: Annotated[
        int, Field(ge=1, le=MAX_DEPTH, description="Ticks ahead, tree and rollout together")
    ] = 10
    exploration: Exploration = ROOT_TWO
    loop: Loop = "open"

    def load(self) -> tuple[TreeSearch, Slice[TreeSearch]]:
        from fairtick_agents.search.tree import search_tree

        search = allocate(TreeSearch)
        search.depth_limit, search.exploration = self.depth, self.exploration
        search.closed_loop = self.loop == "closed"
        search.scaling = Scaling.SHARED if search.closed_loop else Scaling.PARENT
        search.shared_bounds.low, search.shared_bounds.high = math.inf, -math.inf
        self.guide(search)
        return search, search_tree.load()

    def guide(self, search: TreeSearch) -> None:
        """Choose the rollout policy and the evaluation. Left alone, they are uniform and score."""
