"""Monte Carlo tree search, open or closed loop, with the policy and evaluation of `guidance`.

Selection takes the child with the largest q + C x sqrt(ln(parent's visits + 1) / child's visits),
where q is the child's mean value, rescaled as `Scaling` says (Kocsis and Szepesvari, 2006).
"""

import math

from fairtick_agents.search.guidance import begin_move, end_simulation, rollout_choice, simulate
from fairtick_agents.search.routes import NO_ROUTE, step_toward_target
from fairtick_agents.search.simulation import (
    NO_SNAPSHOT,
    best_choice,
    can_play,
    exploration_weight,
    keep,
    resume,
    wins_tie,
)
from fairtick_agents.search.tree_layout import MAX_NODES, Bounds, Node, Scaling, TreeSearch
from fairtick_games.core.chance import draw_below
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import Model, Status
from fairtick_games.core.pointers import address_of


@kernel
def _add_nodes(search: TreeSearch, count: int) -> int:
    first = search.node_count
    search.node_count += count
    for index in range(first, first + count):
        node = search.nodes[index]
        node.total, node.visits, node.children, node.tried = 0.0, 0, 0, 0
        node.bounds.low, node.bounds.high = math.inf, -math.inf
    return first


@kernel
def _select(search: TreeSearch, parent: Node) -> int:
    bounds = parent.bounds if search.scaling == Scaling.PARENT else search.shared_bounds
    low, scale = 0.0, 1.0
    if search.scaling != Scaling.NONE and bounds.low < bounds.high:
        low, scale = bounds.low, 1 / (bounds.high - bounds.low)
    weight = exploration_weight(search.exploration, parent.visits)
    chosen, best, ties = 0, -math.inf, 0
    for choice in range(search.action_count):
        child = search.nodes[parent.children + choice]
        value = (child.total / child.visits - low) * scale + weight / math.sqrt(child.visits)
        taken, ties = wins_tie(search, value, best, ties)
        if taken:
            chosen, best = choice, value
    return chosen


@kernel
def _untried_choice(search: TreeSearch, parent: Node) -> int:
    skipped, choice = draw_below(search.chance, search.action_count - parent.tried), -1
    while skipped >= 0:
        choice += 1
        skipped -= search.nodes[parent.children + choice].visits == 0
    return choice


@kernel
def _expand(search: TreeSearch, model: Model, parent: Node) -> tuple[bool, int]:
    """Play an untried action. Returns whether it did, and its node, or 0 for lack of memory."""
    if not parent.children:
        if search.node_count + search.action_count > MAX_NODES:
            return False, 0
        parent.children = _add_nodes(search, search.action_count)
    choice = _untried_choice(search, parent)
    simulate(search, model, choice)
    if search.closed_loop:
        search.nodes[parent.children + choice].snapshot = keep(search.arena, model)
        if search.nodes[parent.children + choice].snapshot == NO_SNAPSHOT:
            return True, 0
    parent.tried += 1
    return True, parent.children + choice


@kernel
def _widen(bounds: Bounds, value: float) -> None:
    bounds.low, bounds.high = min(bounds.low, value), max(bounds.high, value)


@kernel
def _iterate(search: TreeSearch, model: Model, root: int) -> None:
    calls_before, depth, node = search.calls_left, 0, search.nodes[0]
    node.snapshot = root
    # Select. An open loop plays the actions again; a closed one has each node's state.
    if not search.closed_loop:
        resume(search, model, root)
    while node.tried == search.action_count and (search.closed_loop or can_play(search, model)):
        choice = _select(search, node)
        depth += 1
        search.path[depth] = node.children + choice
        node = search.nodes[node.children + choice]
        if not search.closed_loop:
            simulate(search, model, choice)
    if search.closed_loop:
        resume(search, model, node.snapshot)

    # Expand.
    path_length = depth + 1
    if depth < search.depth_limit and can_play(search, model):
        played, child = _expand(search, model, node)
        depth += played
        search.path[path_length] = child
        path_length += child != 0
    search.deepest = max(search.deepest, path_length - 1)

    # Roll out.
    while depth < search.depth_limit and can_play(search, model):
        simulate(search, model, rollout_choice(search, model))
        depth += 1

    # Back up.
    value = end_simulation(search, model)
    _widen(search.shared_bounds, value)
    for index in range(path_length):
        node = search.nodes[search.path[index]]
        node.visits += 1
        node.total += value
        _widen(node.bounds, value)
    # An iteration that ends on a stored state calls nothing, but must not be free.
    search.calls_left = min(search.calls_left, calls_before - 1)


@kernel
def _best_root_choice(search: TreeSearch) -> int:
    """The most visited; or, if all have been visited equally, the one with the best mean."""
    root = search.nodes[0]
    if not root.children:
        return draw_below(search.chance, search.action_count)
    level = True
    for choice in range(search.action_count):
        level &= search.nodes[root.children + choice].visits == search.nodes[root.children].visits
    for choice in range(search.action_count):
        child = search.nodes[root.children + choice]
        search.merits[choice] = child.total if level else float(child.visits)
    return best_choice(search)


@entry("the tree search")
def search_tree(search: TreeSearch, model: Model, root: Status, iterations: int) -> None:
    if search.fresh:
        search.fresh, search.node_count, search.arena.used = False, 0, 0
        _add_nodes(search, 1)
        resume(search, model, address_of(root))
        begin_move(search, model)
        if 0 < search.pathfinding_from <= model.tick:
            search.answer = step_toward_target(search, model)
            search.finished = search.answer != NO_ROUTE
    while iterations > 0 and search.calls_left > 0 and not search.finished:
        _iterate(search, model, address_of(root))
        search.iterations += 1
        iterations -= 1
    if not search.finished:
        search.answer = _best_root_choice(search)
