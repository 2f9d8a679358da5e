"""MCTS whose rollouts are biased by a potential field."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from fairtick import Budget, State
from fairtick_agents.fast_evo import use_knowledge
from fairtick_agents.mcts import Loop, Mcts
from fairtick_agents.search.tree_layout import Policy, TreeSearch


class FieldView(NamedTuple):
    potentials: list[list[float]]
    """By row and then column."""
    odds: dict[str, float]
    """The probability of each action in a rollout from this state."""


@dataclass(kw_only=True)
class PotentialField(Mcts):
    """MCTS whose rollouts follow an evolved potential field (Chu, Harada and Thawonmas, 2015).

    The defaults are our reading of the paper. `shape`, `sources`, `lethal_repels` and
    `noise_factor` switch the four places where it could be read otherwise.
    """

    loop: Loop = "closed"
    rollouts: Annotated[
        int, Field(ge=1, le=10**9, description="Rollouts that evaluate one mutant")
    ] = 100
    shape: Annotated[
        Literal["clipped", "absolute"],
        Field(description="A field ends at its radius, or grows again as the printed formula does"),
    ] = "clipped"
    sources: Annotated[
        Literal["type", "category"],
        Field(description="The nearest sprite of each type has a field, or of each category"),
    ] = "type"
    lethal_repels: Annotated[
        bool, Field(description="Record a collision that loses the game as a score change of -100")
    ] = True
    noise_factor: Annotated[
        float, Field(ge=1, le=10, description="How fast mutation grows on success, and shrinks")
    ] = 1.02
    show_weights: Annotated[
        bool, Field(description="Attach the weights and signs of the fields to every move")
    ] = False

    def guide(self, search: TreeSearch) -> None:
        use_knowledge(search, lethal_repels=self.lethal_repels)
        search.policy, search.manhattan = Policy.FIELD, True
        field = search.field
        field.block_size, field.noise_factor = self.rollouts, self.noise_factor
        field.clipped, field.one_per_category = self.shape == "clipped", self.sources == "category"

    def figures(self) -> dict[str, Any]:
        figures = super().figures()
        if self.show_weights:
            field, knowledge = self.memory.field, self.memory.knowledge
            types = [knowledge.featured[index] for index in range(field.type_count)]
            figures.update(
                generation=field.generation,
                action_weight=round(field.mutant.action_weight, 2),
                weights={str(each): round(field.mutant.weights[each], 2) for each in types},
                repelling=[each for each in types if knowledge.lore[each].total_gain < 0],
            )
        return figures

    def view(self, state: State, figures: dict[str, Any]) -> FieldView:
        """The field in `state` under the weights that `show_weights` attached to a move.

        This overwrites what the agent has learnt, so call it on an agent that is not playing.
        """
        from fairtick_agents.search.field_view import look_at, read_potential

        search, look, potential = self.memory, look_at.load(), read_potential.load()
        self.act(state.copy(), Budget.of_iterations(0))
        search.field.mutant.action_weight = figures["action_weight"]
        for name, weight in figures["weights"].items():
            search.field.mutant.weights[int(name)] = weight
            search.knowledge.lore[int(name)].total_gain = -(int(name) in figures["repelling"])
        look(search, state.game.model, state.snapshot)
        columns, rows = state.game.size
        slots = {name: search.slots[index] for index, name in enumerate(self.choices(state))}
        total = sum(slots.values())
        return FieldView(
            [[potential(search, x, y) for x in range(columns)] for y in range(rows)],
            {name: slot / total if total else 1 / len(slots) for name, slot in slots.items()},
        )
