"""Rolling-horizon evolution."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from fairtick import State
from fairtick_agents.search.horizon_layout import MAX_LENGTH, MAX_POPULATION, Horizon
from fairtick_agents.searching import SearchAgent, Slice, with_neutral
from fairtick_games.core.records import allocate


@dataclass(kw_only=True)
class Rhea(SearchAgent[Horizon]):
    """Evolves sequences of actions, and plays the first action of the best."""

    population: Annotated[
        int, Field(ge=2, le=MAX_POPULATION, description="Sequences in a generation")
    ] = 10
    length: Annotated[int, Field(ge=1, le=MAX_LENGTH, description="Actions in a sequence")] = 10
    shift_buffer: Annotated[
        bool, Field(description="Carry the population to the next move, less each first action")
    ] = False

    def load(self) -> tuple[Horizon, Slice[Horizon]]:
        from fairtick_agents.search.horizon import search_horizon

        search = allocate(Horizon)
        search.size, search.length = self.population, self.length
        search.shift_buffer = self.shift_buffer
        return search, search_horizon.load()

    def choices(self, state: State) -> tuple[str, ...]:
        return with_neutral(state)
