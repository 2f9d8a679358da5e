"""Best-first search by counted novelty, in one sampled future.

A state's novelty is how often the rarest fact that its step made true had been met (Rosa and
Lipovetzky, 2024). Novelty 0 is the test of IW(1), and the search widens by itself once that is
spent. An iteration expands one node, or plays one tick of the two lines that start the tree:
doing nothing, and the plan kept from the last search.
"""

import math

from fairtick_agents.portfolio.changes import compare, learn_worths, look
from fairtick_agents.portfolio.frontier import NO_NODE, count_meeting, dequeue, enqueue
from fairtick_agents.portfolio.layout import (
    MAX_DEPTH,
    MAX_NODES,
    QUEUES,
    Explorer,
    Node,
    Stage,
)
from fairtick_agents.portfolio.options import draw_action, open_actions
from fairtick_agents.portfolio.states import (
    has_room,
    keep_state,
    play_tick,
    recall,
    ticks_to_recall,
)
from fairtick_agents.portfolio.values import appraise, consider, visit_slot
from fairtick_agents.search.simulation import can_play, outcome_sign
from fairtick_games.core.chance import draw_bits
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import MAX_ACTIONS, NEUTRAL, Model, Status
from fairtick_games.core.model import fingerprint, restore
from fairtick_games.core.pointers import address_of

_LONGEST_WAIT = 40
_STATES = 1 << 20  # the context in which the tally counts whole states
_IDLE_TICKS_PER_NOVELTY = 8  # the longer the wait, the later a search starts from its end


@kernel
def _add_child(explorer: Explorer, model: Model, index: int, action: int, ticks: int) -> Node:
    """The model has just played `action` for `ticks` ticks, from the node that `before` shows."""
    parent, child = explorer.nodes[index], explorer.nodes[explorer.node_count]
    explorer.node_count += 1
    look(explorer, model, explorer.after)
    compare(explorer)
    child.parent, child.action, child.ticks, child.snapshot = index, action, ticks, 0
    child.depth, child.pioneer = parent.depth + ticks, explorer.change.novelty == 0
    child.expanded = model.over or child.depth + _LONGEST_WAIT >= MAX_DEPTH
    appraise(explorer, parent, child)
    explorer.deepest = max(explorer.deepest, child.depth)
    return child


@kernel
def _wait_for_change(explorer: Explorer, model: Model) -> int:
    """Timers cannot be seen, so a state that looks still may not be. Returns the ticks waited."""
    for ticks in range(_LONGEST_WAIT - 1):
        affordable = can_play(explorer, model) and explorer.calls_left > MAX_ACTIONS
        if not affordable or fingerprint(model) != explorer.before.fingerprint:
            return ticks
        play_tick(explorer, model, NEUTRAL)
    return _LONGEST_WAIT - 1


@kernel
def _expand(explorer: Explorer, model: Model, index: int) -> None:
    node = explorer.nodes[index]
    node.expanded = True
    snapshot = recall(explorer, model, index)
    untried = open_actions(model, explorer.seat) & (explorer.allowed if index == 0 else -1)
    while untried:
        action = draw_action(explorer.own_chance, untried)
        untried ^= 1 << action
        restore(model, snapshot)
        play_tick(explorer, model, action)
        ticks = 1
        if node.pioneer and explorer.still and action == NEUTRAL:
            ticks += _wait_for_change(explorer, model)
        # Where things move only now and then, a state that looks the same may not be.
        context = _STATES + model.tick * (explorer.pauses and not explorer.still)
        lost = outcome_sign(explorer, model) < 0
        if lost or count_meeting(explorer.tally, context, fingerprint(model)):
            continue
        _add_child(explorer, model, index, action, ticks)
        child, change = explorer.node_count - 1, explorer.change
        consider(explorer, model, child)
        enqueue(explorer, child, change.novelty, change.tier_novelty)


@kernel
def _extend_line(explorer: Explorer, model: Model, action: int) -> bool:
    """Play one tick from `next_node`, and make the child that. Returns whether the line goes on."""
    recall(explorer, model, explorer.next_node)
    play_tick(explorer, model, action)
    if outcome_sign(explorer, model) < 0:
        return False
    idle, depth = explorer.stage == Stage.IDLE_LINE, explorer.nodes[explorer.next_node].depth
    if idle:
        explorer.idle_survival = depth + 1
        if fingerprint(model) == explorer.before.fingerprint:
            explorer.pauses = True
            explorer.quiet_ticks += explorer.quiet_ticks == depth
    child = _add_child(explorer, model, explorer.next_node, action, 1)
    keep_state(explorer, model, child)
    explorer.next_node = explorer.node_count - 1
    if not idle:
        consider(explorer, model, explorer.next_node)
        enqueue(explorer, explorer.next_node, 1, 0)
    elif explorer.allowed >> NEUTRAL & 1:
        consider(explorer, model, explorer.next_node)
        if depth >= explorer.quiet_ticks:
            novelty = 1 + depth // _IDLE_TICKS_PER_NOVELTY
            enqueue(explorer, explorer.next_node, novelty, novelty)
    return not child.expanded


@kernel
def _begin(explorer: Explorer, model: Model, root: int) -> None:
    explorer.own_chance.state = explorer.chance.state
    explorer.seed = draw_bits(explorer.own_chance, 48)
    explorer.tally.salt = draw_bits(explorer.own_chance, 48) << 12
    explorer.stage, explorer.next_node, explorer.turn = Stage.IDLE_LINE, 0, 0
    explorer.node_count, explorer.most_nodes, explorer.used = 1, MAX_NODES - 2 * MAX_ACTIONS, 1
    explorer.quiet_ticks = explorer.idle_survival = 0
    explorer.still = explorer.pauses = False
    explorer.best, explorer.best_value, explorer.won = 0, -math.inf, False
    for queue in range(QUEUES):
        explorer.queues[queue].count = 0
    explorer.discounts[0] = 1.0
    for depth in range(MAX_DEPTH):
        explorer.discounts[depth + 1] = explorer.discounts[depth] * explorer.discount

    restore(model, root)
    look(explorer, model, explorer.before)
    if not explorer.searches:
        learn_worths(explorer, explorer.before)
    explorer.searches += 1
    explorer.visits[visit_slot(explorer, model)] += 1
    explorer.first_score = explorer.before.score
    explorer.trail_reached = max(explorer.trail_reached, explorer.trail[explorer.before.spot])
    node = explorer.nodes[0]
    node.expanded, node.pioneer, node.rank = False, True, explorer.trail_reached
    keep_state(explorer, model, node)
    enqueue(explorer, 0, 0, 0)


@kernel
def _iterate(explorer: Explorer, model: Model) -> None:
    depth = explorer.nodes[explorer.next_node].depth
    if explorer.stage == Stage.IDLE_LINE:
        if not (depth < explorer.idle_ticks and _extend_line(explorer, model, NEUTRAL)):
            explorer.still = explorer.quiet_ticks >= min(explorer.idle_ticks, _LONGEST_WAIT)
            explorer.stage, explorer.next_node = Stage.KEPT_PLAN, 0
        return
    if explorer.stage == Stage.KEPT_PLAN:
        usable = depth < explorer.kept_count and explorer.allowed >> explorer.kept[0] & 1
        if usable and _extend_line(explorer, model, explorer.kept[depth]):
            return
        explorer.stage = Stage.EXPANDING
    else:
        _expand(explorer, model, explorer.next_node)
    explorer.next_node = dequeue(explorer)
    full = explorer.node_count >= explorer.most_nodes or not has_room(explorer)
    explorer.finished = full or explorer.next_node == NO_NODE


@entry("the portfolio")
def explore(explorer: Explorer, model: Model, root: Status, iterations: int) -> None:
    if explorer.fresh:
        explorer.fresh = False
        _begin(explorer, model, address_of(root))
    while iterations > 0 and not explorer.finished:
        if explorer.calls_left < ticks_to_recall(explorer, explorer.next_node) + MAX_ACTIONS:
            break
        _iterate(explorer, model)
        explorer.iterations += 1
        iterations -= 1
