"""The states of the explorer's nodes.

Chance is fixed for each tick, so a state can be played again from any ancestor's. Only some nodes
keep a snapshot, and ever fewer as memory fills.
"""

from fairtick_agents.portfolio.changes import look
from fairtick_agents.portfolio.layout import SNAPSHOT_BYTES, SNAPSHOT_UNIT, Explorer, Node
from fairtick_agents.search.simulation import play
from fairtick_games.core.chance import mix, reseed
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model
from fairtick_games.core.model import fingerprint, measure, restore, save
from fairtick_games.core.pointers import address_of

_SPACING_SHIFT = 25  # every 32 MB of snapshots puts one more tick between them


@kernel
def play_tick(explorer: Explorer, model: Model, action: int) -> None:
    seed = mix(explorer.seed, model.tick)
    reseed(model.chance, seed)
    reseed(explorer.chance, seed >> 16)  # for an opponent's moves
    play(explorer, model, action)


@kernel
def _address(explorer: Explorer, node: Node) -> int:
    return address_of(explorer.snapshots) + node.snapshot * SNAPSHOT_UNIT


@kernel
def has_room(explorer: Explorer) -> bool:
    return explorer.used * SNAPSHOT_UNIT < SNAPSHOT_BYTES


@kernel
def keep_state(explorer: Explorer, model: Model, node: Node) -> None:
    if has_room(explorer):
        node.snapshot = explorer.used
        explorer.used += (measure(model) + SNAPSHOT_UNIT - 1) // SNAPSHOT_UNIT
        save(model, _address(explorer, node))


@kernel
def ticks_to_recall(explorer: Explorer, index: int) -> int:
    depth = explorer.nodes[index].depth
    while not explorer.nodes[index].snapshot:
        index = explorer.nodes[index].parent
    return depth - explorer.nodes[index].depth


@kernel
def recall(explorer: Explorer, model: Model, index: int) -> int:
    """Put the model in a node's state, and fill in `before`. Returns a snapshot's address."""
    node, length = explorer.nodes[index], 0
    while not explorer.nodes[index].snapshot:
        explorer.lineage[length] = index
        index, length = explorer.nodes[index].parent, length + 1
    restore(model, _address(explorer, explorer.nodes[index]))
    for place in range(length - 1, -1, -1):
        step = explorer.nodes[explorer.lineage[place]]
        for _ in range(step.ticks):
            play_tick(explorer, model, step.action)
    explorer.before.fingerprint = fingerprint(model)
    look(explorer, model, explorer.before)
    if node.depth - explorer.nodes[index].depth > explorer.used * SNAPSHOT_UNIT >> _SPACING_SHIFT:
        keep_state(explorer, model, node)
    if node.snapshot:
        return _address(explorer, node)
    save(model, address_of(explorer.scratch))
    return address_of(explorer.scratch)
