"""Lets Python read the potential field, for plots and for checking it against the paper."""

from fairtick_agents.search.field import fill_roulette, find_sources, potential_at
from fairtick_agents.search.tree_layout import TreeSearch
from fairtick_games.core.compiled import entry
from fairtick_games.core.layout import Model, Status
from fairtick_games.core.model import restore
from fairtick_games.core.pointers import address_of


@entry("the view of the potential field")
def look_at(search: TreeSearch, model: Model, snapshot: Status) -> None:
    """Find the sources of this state's field, and the odds that they give each action."""
    restore(model, address_of(snapshot))
    find_sources(search, model)
    fill_roulette(search)


@entry("the view of the potential field")
def read_potential(search: TreeSearch, x: int, y: int) -> float:
    return potential_at(search, x, y)
