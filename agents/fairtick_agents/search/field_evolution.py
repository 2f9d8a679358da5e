"""The (4+1) evolution strategy that tunes the potential field's weights during a whole game.

A mutant drives a block of rollouts, which may span several moves. The sum of their rewards is
its fitness, and it replaces the worst member if it beats it.
"""

import math

from fairtick_agents.search.simulation import wins_tie
from fairtick_agents.search.tree_layout import POPULATION, Individual, TreeSearch
from fairtick_games.core.chance import draw_below, draw_normal
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model

_FIRST_NOISE = 1 / 5  # these two are shares of the level's span
_LEAST_NOISE = 1 / 100


@kernel
def _first_weight(search: TreeSearch) -> float:
    return search.field.span * (1 + _FIRST_NOISE * draw_normal(search.chance))


@kernel
def weigh_new_types(search: TreeSearch) -> None:
    field = search.field
    for index in range(field.type_count, search.knowledge.featured_count):
        sprite_type = search.knowledge.featured[index]
        field.mutant.weights[sprite_type] = _first_weight(search)
        for member in range(POPULATION):
            field.members[member].weights[sprite_type] = _first_weight(search)
    field.type_count = search.knowledge.featured_count


@kernel
def _inherit(search: TreeSearch, one: float, other: float) -> float:
    gene = one if draw_below(search.chance, 2) else other
    return gene + search.field.mutant.noise * draw_normal(search.chance)


@kernel
def _breed(search: TreeSearch, first_parent: int) -> None:
    field, mutant = search.field, search.field.mutant
    field.parents[0] = first_parent
    field.parents[1] = (first_parent + 1 + draw_below(search.chance, POPULATION - 1)) % POPULATION
    one, other = field.members[field.parents[0]], field.members[field.parents[1]]
    mutant.fitness, mutant.noise, field.rollouts = 0.0, (one.noise + other.noise) / 2, 0
    mutant.action_weight = _inherit(search, one.action_weight, other.action_weight)
    for index in range(field.type_count):
        gene = search.knowledge.featured[index]
        mutant.weights[gene] = _inherit(search, one.weights[gene], other.weights[gene])


@kernel
def found_population(search: TreeSearch, model: Model) -> None:
    field = search.field
    field.span = (model.columns + model.rows) / 2
    for index in range(POPULATION):
        member = field.members[index]
        member.fitness, member.noise = -math.inf, field.span * _FIRST_NOISE
        member.action_weight = _first_weight(search)
    weigh_new_types(search)
    _breed(search, draw_below(search.chance, POPULATION))


@kernel
def _extreme_member(search: TreeSearch, sign: int) -> int:
    """The fittest member for a sign of 1, and the least fit for -1."""
    chosen, best, ties = 0, -math.inf, 0
    for index in range(POPULATION):
        value = sign * search.field.members[index].fitness
        taken, ties = wins_tie(search, value, best, ties)
        if taken:
            chosen, best = index, value
    return chosen


@kernel
def _set_noise(search: TreeSearch, member: Individual, noise: float) -> None:
    member.noise = min(max(noise, search.field.span * _LEAST_NOISE), search.field.span)


@kernel
def credit_mutant(search: TreeSearch, reward: float) -> None:
    field, mutant = search.field, search.field.mutant
    mutant.fitness += reward
    field.rollouts += 1
    if field.rollouts < field.block_size:
        return
    worst = field.members[_extreme_member(search, -1)]
    if mutant.fitness > worst.fitness:
        worst.fitness, worst.action_weight = mutant.fitness, mutant.action_weight
        _set_noise(search, worst, mutant.noise * field.noise_factor)
        for index in range(field.type_count):
            gene = search.knowledge.featured[index]
            worst.weights[gene] = mutant.weights[gene]
    else:
        for index in range(2):
            parent = field.members[field.parents[index]]
            _set_noise(search, parent, parent.noise / field.noise_factor)
    field.generation += 1
    _breed(search, _extreme_member(search, 1))
