"""Tree searches that evolve a linear rollout policy while they search."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from fairtick_agents.mcts import Loop, Mcts
from fairtick_agents.search.tree_layout import Evaluation, Policy, Scaling, TreeSearch


def use_knowledge(search: TreeSearch, *, lethal_repels: bool = True) -> None:
    search.evaluation, search.scaling = Evaluation.KNOWLEDGE, Scaling.NONE
    search.knowledge.lethal_repels = lethal_repels


@dataclass(kw_only=True)
class FastEvo(Mcts):
    """Fast Evolutionary MCTS (Lucas, Samothrakis and Perez, 2014), on distances to sprites."""

    loop: Loop = "closed"
    noise: Annotated[
        float, Field(gt=0, le=100, description="The mutation size at the start of each move")
    ] = 0.1

    def guide(self, search: TreeSearch) -> None:
        search.policy, search.softmax.first_noise = Policy.SOFTMAX, self.noise


@dataclass(kw_only=True)
class KnowledgeFastEvo(FastEvo):
    """Knowledge-based Fast Evolutionary MCTS (Perez, Samothrakis and Lucas, 2014)."""

    def guide(self, search: TreeSearch) -> None:
        super().guide(search)
        use_knowledge(search)
