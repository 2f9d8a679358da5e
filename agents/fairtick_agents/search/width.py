"""Breadth-first search that drops every state without novelty (Geffner and Geffner, 2015).

The move leads to the state with the largest sum, over the steps t to it, of discount^t x reward,
where a reward is the change of score, plus or minus `HUGE` for a win or a loss.

An iteration is one step of the model. The first ones sample each action, and the search then
starts only from the actions that lost the game least often.
"""

import math

from fairtick_agents.search.layout import HUGE
from fairtick_agents.search.novelty import describe, is_novel
from fairtick_agents.search.simulation import (
    NO_SNAPSHOT,
    keep,
    outcome_sign,
    play,
    random_choice,
    resume,
)
from fairtick_agents.search.width_layout import MAX_NODES, WidthSearch
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import Model, Status
from fairtick_games.core.pointers import address_of

_STAMPS = (1 << 16) - 1


@kernel
def _begin_move(search: WidthSearch, model: Model, root: int) -> None:
    search.stamp = search.stamp % _STAMPS + 1
    search.samples_taken, search.expanded, search.tried, search.arena.used = 0, 0, 0, 0
    search.node_count, search.best_value = 1, -math.inf
    search.answer = random_choice(search)
    for choice in range(search.action_count):
        search.losses[choice] = 0
    resume(search, model, root)
    node = search.nodes[0]
    node.value, node.discount, node.depth = 0.0, 1.0, 0
    node.score = model.players[search.seat].score
    describe(search, model, search.atoms)
    search.parent_atoms.count = 0
    is_novel(search, search.atoms, search.parent_atoms)


@kernel
def _sample_safety(search: WidthSearch, model: Model, root: int) -> None:
    choice = search.samples_taken % search.action_count
    resume(search, model, root)
    play(search, model, choice)
    search.losses[choice] += outcome_sign(search, model) < 0
    search.samples_taken += 1
    for other in range(search.action_count):
        if search.losses[other] < search.losses[search.answer]:
            search.answer = other


@kernel
def _try_next_action(search: WidthSearch, model: Model) -> None:
    parent = search.nodes[search.expanded]
    resume(search, model, parent.snapshot)
    if search.tried == 0:
        describe(search, model, search.parent_atoms)
        search.first_action = random_choice(search)
    choice = (search.first_action + search.tried) % search.action_count
    search.tried += 1
    if search.tried == search.action_count:
        search.tried, search.expanded = 0, search.expanded + 1
    if parent.depth == 0 and search.losses[choice] > search.losses[search.answer]:
        return
    play(search, model, choice)

    child = search.nodes[search.node_count]
    child.score, child.depth = model.players[search.seat].score, parent.depth + 1
    child.first_choice = parent.first_choice if parent.depth else choice
    reward = child.score - parent.score + outcome_sign(search, model) * HUGE
    child.value = parent.value + parent.discount * reward
    child.discount = parent.discount * search.discount
    search.deepest = max(search.deepest, child.depth)
    # Of equal states the deepest wins, so that an agent with nothing in sight still travels.
    if child.value >= search.best_value:
        search.best_value, search.answer = child.value, child.first_choice
    if not model.over and search.node_count + 1 < MAX_NODES:
        describe(search, model, search.atoms)
        if is_novel(search, search.atoms, search.parent_atoms):
            child.snapshot = keep(search.arena, model)
            search.node_count += child.snapshot != NO_SNAPSHOT


@entry("the width-based search")
def search_width(search: WidthSearch, model: Model, root: Status, iterations: int) -> None:
    if search.fresh:
        search.fresh = False
        _begin_move(search, model, address_of(root))
    search.nodes[0].snapshot = address_of(root)
    while iterations > 0 and search.calls_left > 0 and not search.finished:
        if search.samples_taken < search.safety_samples * search.action_count:
            _sample_safety(search, model, address_of(root))
        else:
            _try_next_action(search, model)
        search.finished = search.expanded == search.node_count
        search.iterations += 1
        iterations -= 1
