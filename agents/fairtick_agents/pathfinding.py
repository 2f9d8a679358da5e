"""The knowledge-based agent that walks to its targets."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from fairtick_agents.fast_evo import KnowledgeFastEvo
from fairtick_agents.search.tree_layout import TreeSearch


@dataclass(kw_only=True)
class KnowledgePathfinding(KnowledgeFastEvo):
    """A reconstruction of the pathfinding MCTS of Chu et al. (2015), from later accounts of it.

    After learning as `kb-fast-evo`, it takes the shortest path to the nearest good sprite, or else
    unknown one, round walls and hostile types. Without a safe next step it searches instead.
    """

    learning_ticks: Annotated[
        int, Field(ge=1, le=10_000, description="Ticks of searching before it follows paths")
    ] = 50

    def guide(self, search: TreeSearch) -> None:
        super().guide(search)
        search.pathfinding_from = self.learning_ticks
