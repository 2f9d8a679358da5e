"""Width-based search."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from fairtick import State
from fairtick_agents.search.width_layout import Width, WidthSearch
from fairtick_agents.searching import SearchAgent, Slice, with_neutral
from fairtick_games.core.records import allocate

_WIDTHS = {"atoms": Width.ATOM, "avatar-pairs": Width.PAIR_WITH_AVATAR, "pairs": Width.PAIR}


@dataclass(kw_only=True)
class IteratedWidth(SearchAgent[WidthSearch]):
    """Breadth-first search that keeps only states that make something true for the first time."""

    novelty: Annotated[
        Literal["atoms", "avatar-pairs", "pairs"],
        Field(description="What must be new: IW(1), IW(3/2) or IW(2)"),
    ] = "atoms"
    safety_samples: Annotated[
        int, Field(ge=0, le=10_000, description="Trials of each action for an immediate loss")
    ] = 10
    discount: Annotated[
        float, Field(gt=0, le=1, description="What a reward keeps of its worth per tick")
    ] = 0.995
    score_atoms: Annotated[bool, Field(description="Count a new score as a new atom")] = True

    def load(self) -> tuple[WidthSearch, Slice[WidthSearch]]:
        from fairtick_agents.search.width import search_width

        search = allocate(WidthSearch)
        search.width, search.safety_samples = _WIDTHS[self.novelty], self.safety_samples
        search.discount, search.score_atoms = self.discount, self.score_atoms
        return search, search_width.load()

    def choices(self, state: State) -> tuple[str, ...]:
        return with_neutral(state)
