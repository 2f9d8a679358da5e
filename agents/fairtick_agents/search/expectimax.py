"""Open-loop expectimax tree search, as described by Perez et al. (2016).

A node through which n simulations have passed, e of them ending on it with the sum R, is worth
R / n + (1 - e / n) x the largest value among its children. Selection adds UCB1's bonus to that,
and takes off `taboo_penalty` for a position in which the avatar has lately been.
"""

import math

from fairtick_agents.search.expectimax_layout import MAX_DEPTH, MAX_NODES, Expectimax, Node, Tree
from fairtick_agents.search.simulation import (
    best_choice,
    can_play,
    exploration_weight,
    outcome_sign,
    play,
    random_choice,
    resume,
    wins_tie,
)
from fairtick_games.core.chance import draw_float
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import Model, Status
from fairtick_games.core.pointers import address_of

_MOST_INHERITED = 1 << 14  # nearest the root first; more would eat into the move's time
_WIN_FACTOR = 100
_LOSS_FACTOR = 2000


@kernel
def _add_nodes(tree: Tree, count: int) -> int:
    first = tree.count
    tree.count += count
    for index in range(first, first + count):
        node = tree.nodes[index]
        node.value, node.total, node.ends, node.visits, node.children = 0.0, 0.0, 0, 0, 0
    return first


@kernel
def _inherit(search: Expectimax, old: Tree, new: Tree) -> None:
    """Copy the chosen subtree, each node reduced to one visit at its value."""
    # Until a node's turn comes, its `children` are those of its original.
    new.nodes[0].children = old.nodes[old.nodes[0].children + search.answer].children
    new.nodes[0].visits, index = 1, 0
    while index < new.count:
        node = new.nodes[index]
        originals, node.children = node.children, 0
        if originals and new.count < _MOST_INHERITED:
            node.children = _add_nodes(new, search.action_count)
            for choice in range(search.action_count):
                original, child = old.nodes[originals + choice], new.nodes[node.children + choice]
                if original.visits:
                    child.value, child.total = original.value, original.value
                    child.visits, child.ends = 1, 1
                    child.children, child.taboo = original.children, original.taboo
        index += 1


@kernel
def _position(search: Expectimax, model: Model) -> int:
    return model.players[search.seat].x * 2**31 + model.players[search.seat].y


@kernel
def _is_taboo(search: Expectimax, model: Model) -> bool:
    position, found = _position(search, model), False
    for index in range(min(search.moves_made, search.taboo_length)):
        found |= search.positions[index] == position
    return found


@kernel
def _select(search: Expectimax, tree: Tree, parent: Node) -> int:
    """An untried action if there is one."""
    weight = exploration_weight(search.exploration, parent.visits)
    chosen, best, ties = 0, -math.inf, 0
    for choice in range(search.action_count):
        child, value = tree.nodes[parent.children + choice], math.inf
        if child.visits:
            value = child.value + weight / math.sqrt(child.visits)
            value -= child.taboo * search.taboo_penalty
        taken, ties = wins_tie(search, value, best, ties)
        if taken:
            chosen, best = choice, value
    if best < math.inf and draw_float(search.chance) < search.epsilon:
        return random_choice(search)
    return chosen


@kernel
def _evaluate(search: Expectimax, model: Model, depth: int) -> float:
    score, sign = float(model.players[search.seat].score), outcome_sign(search, model)
    if sign > 0:
        return score + _WIN_FACTOR * (1 + abs(score))
    if sign < 0:
        return score - _LOSS_FACTOR * (1 + abs(score)) / ((1 + depth) * (1 + depth))
    return score


@kernel
def _revalue(search: Expectimax, tree: Tree, node: Node) -> None:
    node.value = node.total / node.visits
    if node.ends < node.visits and node.children:
        best = -math.inf
        for choice in range(search.action_count):
            child = tree.nodes[node.children + choice]
            best = max(best, child.value if child.visits else -math.inf)
        node.value += (1 - node.ends / node.visits) * best


@kernel
def _iterate(search: Expectimax, tree: Tree, model: Model, root: int) -> None:
    resume(search, model, root)
    depth, node = 0, tree.nodes[0]
    while (depth == 0 or node.visits) and depth < MAX_DEPTH and can_play(search, model):
        if not node.children:
            if tree.count + search.action_count > MAX_NODES:
                break
            node.children = _add_nodes(tree, search.action_count)
        choice = _select(search, tree, node)
        play(search, model, choice)
        depth += 1
        search.path[depth] = node.children + choice
        node = tree.nodes[node.children + choice]
        node.taboo = _is_taboo(search, model)
    search.deepest = max(search.deepest, depth)

    node.ends += 1
    node.total += _evaluate(search, model, depth)
    for index in range(depth, -1, -1):
        node = tree.nodes[search.path[index]]
        node.visits += 1
        _revalue(search, tree, node)


@kernel
def _most_visited(search: Expectimax, tree: Tree) -> int:
    if not tree.nodes[0].children:
        return random_choice(search)
    for choice in range(search.action_count):
        search.merits[choice] = tree.nodes[tree.nodes[0].children + choice].visits
    return best_choice(search)


@entry("the expectimax search")
def search_expectimax(search: Expectimax, model: Model, root: Status, iterations: int) -> None:
    if search.fresh:
        old, new = search.trees[search.moves_made & 1], search.trees[~search.moves_made & 1]
        search.fresh, new.count = False, 0
        _add_nodes(new, 1)
        if search.reuse and search.moves_made and old.nodes[0].children:
            _inherit(search, old, new)
        resume(search, model, address_of(root))
        search.positions[search.moves_made % max(search.taboo_length, 1)] = _position(search, model)
        search.moves_made += 1
    tree = search.trees[search.moves_made & 1]
    while iterations > 0 and search.calls_left > 0:
        _iterate(search, tree, model, address_of(root))
        search.iterations += 1
        iterations -= 1
    search.answer = _most_visited(search, tree)
