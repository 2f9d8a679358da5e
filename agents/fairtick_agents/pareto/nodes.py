"""The nodes of the multi-objective tree, and the table that finds a state's node."""

from fairtick_agents.pareto.layout import MAX_NODES, TABLE_SIZE, VectorTree
from fairtick_agents.search.simulation import NO_SNAPSHOT, keep
from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model
from fairtick_games.core.model import fingerprint

NO_NODE = 0
ROOT = 1


@kernel
def _add_node(search: VectorTree, model: Model) -> int:
    if search.node_count == MAX_NODES:
        return NO_NODE
    node = search.nodes[search.node_count]
    node.snapshot = keep(search.arena, model)
    if node.snapshot == NO_SNAPSHOT:
        return NO_NODE
    node.worth, node.visits, node.front.first = 0.0, 0, 0
    node.untried, node.terminal, node.dropped = (1 << search.action_count) - 1, model.over, False
    search.node_count += 1
    return search.node_count - 1


@kernel
def plant_tree(search: VectorTree, model: Model) -> None:
    """Discard every node, and make the model's state the root."""
    if search.transpositions:
        for index in range(ROOT + 1, search.node_count):
            slot = search.nodes[index].key & TABLE_SIZE - 1
            while search.table[slot]:
                search.table[slot], slot = NO_NODE, (slot + 1) % TABLE_SIZE
    search.node_count, search.arena.used = ROOT, 0
    search.nodes[NO_NODE].dropped = True
    _add_node(search, model)


@kernel
def node_for(search: VectorTree, model: Model) -> int:
    """The node of the model's state: a known one, a new one or, for lack of memory, none."""
    if not search.transpositions:
        return _add_node(search, model)
    key = mix(fingerprint(model), model.tick)  # with the tick in it, there can be no cycle
    slot = key & TABLE_SIZE - 1
    while search.table[slot] and search.nodes[search.table[slot]].key != key:
        slot = (slot + 1) % TABLE_SIZE
    if not search.table[slot]:
        search.table[slot] = _add_node(search, model)
        search.nodes[search.table[slot]].key = key
    return search.table[slot]
