"""The explorer's bookkeeping: how often facts were met, and which node is next."""

import math

from fairtick_agents.portfolio.layout import (
    MAX_KEY,
    MAX_NODES,
    NODE_BITS,
    QUEUES,
    Explorer,
    Queue,
    Tally,
    Technique,
)
from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import kernel

NO_NODE = -1
_DEPTH_BITS, _STANDING_BITS = 11, 13
_GREED = 0.3  # the progress that makes up for each e-fold loss of novelty
_STEPS_PER_LOG = 400  # spreads progress of up to 28,000 points over the standings


@kernel
def count_meeting(tally: Tally, context: int, fact: int) -> int:
    """How often the fact was met in this context before now."""
    digest = mix(context + tally.salt, fact)
    slot, tag = digest >> 32 & tally.mask, digest & ~MAX_KEY
    entry = tally.slots[slot]
    count = entry & MAX_KEY if entry & ~MAX_KEY == tag else 0
    tally.slots[slot] = tag | min(count + 1, MAX_KEY)
    return count


@kernel
def _push(queue: Queue, priority: int, node: int) -> None:
    entry, place = priority << NODE_BITS | node, queue.count
    queue.count += 1
    while place and queue.entries[place - 1 >> 1] > entry:
        queue.entries[place] = queue.entries[place - 1 >> 1]
        place = place - 1 >> 1
    queue.entries[place] = entry


@kernel
def _pop(queue: Queue) -> int:
    first = queue.entries[0]
    queue.count -= 1
    entry, place, child = queue.entries[queue.count], 0, 1
    while child < queue.count:
        child += queue.entries[child + 1] < queue.entries[child]
        if entry <= queue.entries[child]:
            break
        queue.entries[place] = queue.entries[child]
        place, child = child, 2 * child + 1
    queue.entries[place] = entry
    return first & MAX_NODES - 1


@kernel
def _standing(progress: float) -> int:
    """Falls as progress rises."""
    middle = 1 << _STANDING_BITS - 1
    steps = min(int(math.log1p(abs(progress)) * _STEPS_PER_LOG), middle - 1)
    return middle - steps if progress > 0 else middle + steps


@kernel
def enqueue(explorer: Explorer, index: int, novelty: int, tier_novelty: int) -> None:
    """Three orders: by novelty, by novelty in its tier, and by progress. Then by depth."""
    node = explorer.nodes[index]
    if explorer.without == Technique.WIDENING and min(novelty, tier_novelty) > 1:
        return
    greedy = _standing(node.progress - _GREED * math.log1p(tier_novelty))
    if explorer.without == Technique.GREED:
        greedy = tier_novelty
    _push(explorer.queues[0], novelty << _DEPTH_BITS | node.depth, index)
    _push(explorer.queues[1], tier_novelty << _DEPTH_BITS | node.depth, index)
    _push(explorer.queues[2], greedy << _DEPTH_BITS | node.depth, index)


@kernel
def dequeue(explorer: Explorer) -> int:
    """The queues take turns. Each holds every open node, so an empty one ends the search."""
    explorer.turn = (explorer.turn + 1) % QUEUES
    queue = explorer.queues[explorer.turn]
    while queue.count:
        index = _pop(queue)
        if not explorer.nodes[index].expanded:
            return index
    return NO_NODE
