"""What a node is worth, and which node ends the best plan. Values are in the game's points.

A node is worth the sum, over the steps to it, of discount^depth x the step's reward. That is
log2(1 + points gained), or the same negated for points lost, plus what each technique adds.
"""

import math

from fairtick_agents.portfolio.layout import VISIT_SLOTS, Explorer, Node, Stage, Technique
from fairtick_agents.search.simulation import outcome_sign
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model

_WIN = 1000.0
_TRAIL_STEP = 0.25
_SURVIVAL, _SURVIVAL_TICKS = 0.002, 25  # for each tick that a plan is known to stay alive
_ROAMING = 0.02  # for ending where the avatar has never been
_LOYALTY = 0.02  # the share by which a new plan must beat the kept one
_SPARE_NODES = 2000


@kernel
def visit_slot(explorer: Explorer, model: Model) -> int:
    player = model.players[explorer.seat]
    return (player.y // model.block * model.columns + player.x // model.block) % VISIT_SLOTS


@kernel
def _idle_harm(explorer: Explorer, node: Node) -> float:
    return explorer.idle_harm[min(node.depth, explorer.idle_survival)]


@kernel
def appraise(explorer: Explorer, parent: Node, child: Node) -> None:
    """Value the step from `before` to `after`."""
    before, after = explorer.before, explorer.after
    points = after.score - before.score
    reward = math.copysign(math.log2(1 + abs(points)), points)  # games' scales differ widely
    if explorer.without != Technique.SHAPING:
        reward += after.wealth - before.wealth + explorer.change.cleared
    # A harm that would have come anyway is not held against a plan, and preventing it pays.
    if explorer.without != Technique.BASELINE:
        if explorer.stage == Stage.IDLE_LINE:
            harm = min(reward, 0.0)
            explorer.idle_harm[child.depth] = explorer.idle_harm[parent.depth] + harm
        reward -= _idle_harm(explorer, child) - _idle_harm(explorer, parent)
    child.spot, child.rank = after.spot, max(parent.rank, explorer.trail[after.spot])
    reward += _TRAIL_STEP * (child.rank - parent.rank)
    child.progress = parent.progress + reward
    child.value = parent.value + reward * explorer.discounts[child.depth]


@kernel
def consider(explorer: Explorer, model: Model, index: int) -> None:
    """Let the plan end at this node, whose state the model is in, if none so far is better."""
    node, won = explorer.nodes[index], outcome_sign(explorer, model) > 0
    prize = _WIN if won else _ROAMING / (1 + explorer.visits[visit_slot(explorer, model)])
    survival = _SURVIVAL_TICKS if won else min(node.depth, _SURVIVAL_TICKS)
    value = node.value + prize * explorer.discounts[node.depth] + _SURVIVAL * survival
    if explorer.stage == Stage.KEPT_PLAN:
        value += _LOYALTY * abs(node.value)
    # A search for a win takes any win over any score.
    decisive = explorer.seeks_win and won != explorer.won
    if won if decisive else value > explorer.best_value:
        explorer.best, explorer.best_value, explorer.won = index, value, won
        if won:  # as much effort again goes into finding a better win
            explorer.most_nodes = min(explorer.most_nodes, 2 * index + _SPARE_NODES)
