"""NSGA-II's order of merit: by non-dominated layer, and within one by crowding distance."""

import math

from fairtick_agents.pareto.fronts import dominates
from fairtick_agents.pareto.layout import Evolution, Individual
from fairtick_games.core.compiled import inlined, kernel


@inlined
def at(search: Evolution, place: int) -> Individual:
    return search.individuals[search.order[place]]


@kernel
def _sort(search: Evolution, start: int, end: int) -> None:
    """By falling `sort_key`. Insertion suits these few, nearly sorted items."""
    for place in range(start + 1, end):
        moved, key = search.order[place], at(search, place).sort_key
        while place > start and at(search, place - 1).sort_key < key:
            search.order[place] = search.order[place - 1]
            place -= 1
        search.order[place] = moved


@kernel
def _sort_into_layers(search: Evolution, count: int) -> None:
    # In order of their sums, each individual comes after all that dominate it.
    for place in range(count):
        values = at(search, place).reward.values
        at(search, place).sort_key = values[0] + values[1] + values[2]
    _sort(search, 0, count)
    for place in range(count):
        individual, layer = at(search, place), 0
        for earlier in range(place):
            other = at(search, earlier)
            layer = max(layer, (other.layer + 1) * dominates(other.reward, individual.reward))
        individual.layer, individual.sort_key, individual.crowding = layer, -layer, 0.0
    _sort(search, 0, count)


@kernel
def _sort_by_crowding(search: Evolution, start: int, end: int, objective_count: int) -> None:
    for objective in range(objective_count):
        for place in range(start, end):
            at(search, place).sort_key = at(search, place).reward.values[objective]
        _sort(search, start, end)
        first, last = at(search, start), at(search, end - 1)
        first.crowding = last.crowding = math.inf
        if first.sort_key > last.sort_key:
            for place in range(start + 1, end - 1):
                gap = at(search, place - 1).sort_key - at(search, place + 1).sort_key
                at(search, place).crowding += gap / (first.sort_key - last.sort_key)
    for place in range(start, end):
        at(search, place).sort_key = at(search, place).crowding
    _sort(search, start, end)


@kernel
def rank(search: Evolution, count: int, objective_count: int) -> None:
    """Bring the best `size` of the first `count` individuals to the front of `order`."""
    _sort_into_layers(search, count)
    start = 0
    while start < search.size:
        end = start + 1
        while end < count and at(search, end).layer == at(search, start).layer:
            end += 1
        _sort_by_crowding(search, start, end, objective_count)
        start = end
