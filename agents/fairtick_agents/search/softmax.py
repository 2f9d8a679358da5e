"""The rollout policy of Fast Evolutionary MCTS (Lucas, Samothrakis and Perez, 2014).

Action i has the odds exp(sum over types j of W[i, j] x distance[j]). A (1+1) evolution strategy
starts afresh at every move, and each rollout evaluates one candidate W.
"""

import math

from fairtick_agents.search.features import find_features
from fairtick_agents.search.tree_layout import TreeSearch
from fairtick_games.core.chance import draw_normal
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import MAX_ACTIONS, Model

_NOISE_FACTOR = 1.02
# While all rollouts tie, the noise grows with each one; unbounded, it would overflow.
_MOST_NOISE = 1e6


@kernel
def restart_softmax(search: TreeSearch) -> None:
    softmax = search.softmax
    softmax.noise, softmax.best_fitness, softmax.type_count = softmax.first_noise, -math.inf, 0


@kernel
def _mutate(search: TreeSearch, first_type: int) -> None:
    softmax = search.softmax
    for index in range(first_type, softmax.type_count):
        row = search.knowledge.featured[index] * MAX_ACTIONS
        for gene in range(row, row + search.action_count):
            softmax.candidate[gene] = softmax.best[gene] + softmax.noise * draw_normal(
                search.chance
            )


@kernel
def _weigh_new_types(search: TreeSearch) -> None:
    softmax, known = search.softmax, search.softmax.type_count
    softmax.type_count = search.knowledge.featured_count
    for index in range(known, softmax.type_count):
        row = search.knowledge.featured[index] * MAX_ACTIONS
        for gene in range(row, row + search.action_count):
            softmax.best[gene] = draw_normal(search.chance)
    _mutate(search, known)


@kernel
def set_softmax_odds(search: TreeSearch, model: Model) -> None:
    find_features(search, model)
    if search.softmax.type_count < search.knowledge.featured_count:
        _weigh_new_types(search)
    per_diagonal = 1 / math.sqrt(model.columns * model.columns + model.rows * model.rows)
    strongest = -math.inf
    for choice in range(search.action_count):
        strength = 0.0
        for index in range(search.features.count):
            feature = search.features.items[index]
            strength += (
                search.softmax.candidate[feature.type * MAX_ACTIONS + choice] * feature.distance
            )
        search.slots[choice] = strength * per_diagonal
        strongest = max(strongest, search.slots[choice])
    for choice in range(search.action_count):
        search.slots[choice] = math.exp(search.slots[choice] - strongest)


@kernel
def judge_candidate(search: TreeSearch, fitness: float) -> None:
    softmax = search.softmax
    if fitness >= softmax.best_fitness:
        softmax.best_fitness = fitness
        softmax.noise = min(softmax.noise * _NOISE_FACTOR, _MOST_NOISE)
        for index in range(softmax.type_count):
            row = search.knowledge.featured[index] * MAX_ACTIONS
            for gene in range(row, row + search.action_count):
                softmax.best[gene] = softmax.candidate[gene]
    else:
        softmax.noise /= _NOISE_FACTOR
    _mutate(search, 0)
