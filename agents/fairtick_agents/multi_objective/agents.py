"""MO-MCTS, and the two searches that the paper compares it with."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from fairtick_agents.mcts import ROOT_TWO, Exploration
from fairtick_agents.multi_objective.base import RULES, VectorAgent, chosen
from fairtick_agents.pareto.layout import MAX_POPULATION, Evolution, Rule, VectorTree, Worth
from fairtick_agents.searching import Slice
from fairtick_games.core.records import allocate

FrontRule = Annotated[
    Literal["weighted-sum", "euclidean"] | None,
    Field(description="How a point of the front is picked: weighted-sum on maps, else euclidean"),
]
_DIVISORS = {
    "none": Worth.HYPERVOLUME,
    "child": Worth.HYPERVOLUME_PER_VISIT,
    "parent": Worth.HYPERVOLUME_PER_PARENT_VISIT,
}


def _front_rule(setting: str | None, on_map: bool) -> Rule:
    return RULES[chosen(setting, "weighted-sum" if on_map else "euclidean")]


@dataclass(kw_only=True)
class _TreeAgent(VectorAgent[VectorTree]):
    exploration: Exploration = ROOT_TWO
    transpositions: Annotated[
        bool | None, Field(description="Share the node of equal states: everywhere but on maps")
    ] = None
    pruning: Annotated[
        bool, Field(description="Maps: drop moves that end stalled or on a damaging wall")
    ] = True

    def load(self) -> tuple[VectorTree, Slice[VectorTree]]:
        from fairtick_agents.pareto.tree import search_tree

        return allocate(VectorTree), search_tree.load()

    def configure(self, on_map: bool) -> None:
        self.memory.exploration, self.memory.pruning = self.exploration, self.pruning and on_map
        self.memory.transpositions = chosen(self.transpositions, not on_map)


@dataclass(kw_only=True)
class MoMcts(_TreeAgent):
    """Tree search with a Pareto front in every node, guided by hypervolume.

    The weights play no part in the search. They pick the move from the root's front.
    """

    choice: FrontRule = None
    divisor: Annotated[
        Literal["none", "child", "parent"] | None,
        Field(description="Whose visits divide the hypervolume: none on maps, else child"),
    ] = None

    def configure(self, on_map: bool) -> None:
        super().configure(on_map)
        self.memory.rule = _front_rule(self.choice, on_map)
        self.memory.worth = _DIVISORS[self.divisor or ("none" if on_map else "child")]


@dataclass(kw_only=True)
class WeightedMcts(_TreeAgent):
    """Ordinary UCT on the weighted sum of the rewards."""

    choice: Annotated[
        Literal["best-rollout", "most-visited"] | None,
        Field(description="The move: the last tick's best-rollout on maps, else most-visited"),
    ] = None

    def configure(self, on_map: bool) -> None:
        super().configure(on_map)
        by_rollout = on_map if self.choice is None else self.choice == "best-rollout"
        self.memory.rule = Rule.WEIGHTED_SUM if by_rollout else Rule.MOST_VISITED
        self.memory.worth = Worth.MEAN_WEIGHTED_SUM

    def next_tick(self) -> None:
        self.memory.best.first = 0


@dataclass(kw_only=True)
class Nsga2(VectorAgent[Evolution]):
    """Rolling-horizon NSGA-II: evolves sequences of actions, and plays the first of one of them."""

    choice: FrontRule = None
    population: Annotated[
        int | None,
        Field(ge=2, le=MAX_POPULATION, description="Sequences kept: 50 on maps, else 20"),
    ] = None
    restart: Annotated[
        bool, Field(description="Start afresh on every tick of a macro-action, as the paper did")
    ] = False

    def load(self) -> tuple[Evolution, Slice[Evolution]]:
        from fairtick_agents.pareto.evolution import search_evolution

        return allocate(Evolution), search_evolution.load()

    def configure(self, on_map: bool) -> None:
        self.memory.rule = _front_rule(self.choice, on_map)
        self.memory.size = chosen(self.population, 50 if on_map else 20)

    def next_tick(self) -> None:
        if self.restart:
            self.memory.fresh, self.memory.iterations = True, 0
