"""Multi-objective Monte Carlo tree search (Perez, Mostaghim, Samothrakis and Lucas, 2015).

Each node keeps the Pareto front of the rewards seen below it. Selection takes the child with the
largest q + C x sqrt(ln(parent's visits + 1) / child's visits), where q is the hypervolume of the
child's front, divided as `Worth` says. With the mean weighted sum as q, this is ordinary UCT.
"""

import math

from fairtick_agents.pareto.fronts import hypervolume, offer, weighted_sum
from fairtick_agents.pareto.layout import Node, Question, Rule, VectorTree, Worth
from fairtick_agents.pareto.macros import ask, begin_search, choose_from_front, judge_at, play_macro
from fairtick_agents.pareto.nodes import NO_NODE, ROOT, node_for, plant_tree
from fairtick_agents.search.simulation import (
    can_play,
    exploration_weight,
    random_choice,
    resume,
    wins_tie,
)
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import Model, Status
from fairtick_games.core.pointers import address_of

_NO_CHOICE = -1


@kernel
def _select(search: VectorTree, parent: Node) -> int:
    weight = exploration_weight(search.exploration, parent.visits)
    chosen, best, ties = _NO_CHOICE, -math.inf, 0
    for choice in range(search.action_count):
        child = search.nodes[parent.children[choice]]
        if child.dropped:
            continue
        value = child.worth
        if search.worth == Worth.HYPERVOLUME_PER_PARENT_VISIT:
            value /= parent.visits
        elif search.worth != Worth.HYPERVOLUME:
            value /= child.visits
        value += weight / math.sqrt(child.visits)
        taken, ties = wins_tie(search, value, best, ties)
        if taken:
            chosen, best = choice, value
    return chosen


@kernel
def _untried_choice(search: VectorTree, parent: Node) -> int:
    while True:
        choice = random_choice(search)
        if parent.untried >> choice & 1:
            return choice


@kernel
def _step_down(search: VectorTree, parent: Node, choice: int) -> None:
    search.path[search.path_length] = parent.children[choice]
    search.path_length += 1


@kernel
def _give_up_on(search: VectorTree, model: Model, node: Node) -> None:
    """All of its children were pruned. If that is so of the root, do without pruning."""
    if search.path_length > 1:
        node.dropped = True
        search.path_length -= 1
    else:
        search.prunes_now = False
        resume(search, model, node.snapshot)
        plant_tree(search, model)


@kernel
def _descend(search: VectorTree, model: Model) -> int:
    """Select and expand. Returns the depth of the state that is left in the model."""
    search.path[0], search.path_length = ROOT, 1
    while True:
        depth, node = search.path_length - 1, search.nodes[search.path[search.path_length - 1]]
        if node.terminal or depth == search.depth_limit:
            resume(search, model, node.snapshot)
            return depth
        choice = _untried_choice(search, node) if node.untried else _select(search, node)
        if depth == 0:
            search.first_choice = choice
        if choice == _NO_CHOICE:
            _give_up_on(search, model, node)
            continue
        if not node.untried:
            _step_down(search, node, choice)
            continue

        resume(search, model, node.snapshot)
        if not play_macro(search, model, choice):
            return depth + 1
        pruned = search.prunes_now and ask(search, model, Question.IS_HOPELESS.value) != 0
        child = node.children[choice] = NO_NODE if pruned else node_for(search, model)
        if child == NO_NODE and not pruned:
            return depth + 1
        node.untried ^= 1 << choice
        if not search.nodes[child].dropped:
            _step_down(search, node, choice)
            # The descent goes on through a node that another path has already reached.
            if not search.nodes[child].visits:
                return depth + 1


@kernel
def _back_up(search: VectorTree) -> None:
    """Every node counts the visit, but once a front rejects the reward, those above would too."""
    judge = judge_at(search.judge)
    scalar = search.worth == Worth.MEAN_WEIGHTED_SUM
    value, accepted = weighted_sum(judge, judge.reward), True
    for index in range(search.path_length - 1, 0, -1):
        node = search.nodes[search.path[index]]
        node.visits += 1
        if scalar:
            node.worth += value
        elif accepted:
            accepted = offer(search.fronts, node.front, judge.reward, 0)
            if accepted:
                node.worth = hypervolume(search.fronts, node.front)
    search.nodes[ROOT].visits += 1
    if accepted:
        offer(search.fronts, search.best, judge.reward, search.first_choice)


@kernel
def _most_visited(search: VectorTree) -> int:
    root, chosen, most = search.nodes[ROOT], 0, 0
    for choice in range(search.action_count):
        visits = 0 if root.untried >> choice & 1 else search.nodes[root.children[choice]].visits
        if visits > most:
            chosen, most = choice, visits
    return chosen


@entry("the multi-objective tree search")
def search_tree(search: VectorTree, model: Model, root: Status, iterations: int) -> None:
    if search.fresh:
        begin_search(search, model, address_of(root))
        plant_tree(search, model)
        search.prunes_now = search.pruning
    while iterations > 0 and search.calls_left > 0:
        calls_before = search.calls_left
        depth = _descend(search, model)
        while depth < search.depth_limit and can_play(search, model):
            play_macro(search, model, random_choice(search))
            depth += 1
        ask(search, model, Question.REWARD.value)
        _back_up(search)
        # An iteration that ends on a stored state calls nothing, but must not be free.
        search.calls_left = min(search.calls_left, calls_before - 1)
        search.deepest = max(search.deepest, search.path_length - 1)
        search.iterations += 1
        iterations -= 1
    by_visits = search.rule == Rule.MOST_VISITED
    search.answer = _most_visited(search) if by_visits else choose_from_front(search)
