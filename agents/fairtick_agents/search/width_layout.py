"""The memory of width-based search."""

from enum import IntEnum
from typing import Annotated

from fairtick_agents.search.layout import Arena, Search
from fairtick_games.core.layout import MAX_ACTIONS, MAX_SIGHTINGS, MAX_TYPES, Survey
from fairtick_games.core.records import Array, Int32, Record, UInt16, record

MAX_NODES = 1 << 20
MAX_ATOMS = MAX_SIGHTINGS + MAX_TYPES + 8
TABLE_BITS = 22


class Width(IntEnum):
    """What a state must be the first to make true."""

    ATOM = 0
    PAIR_WITH_AVATAR = 1
    PAIR = 2


@record
class Node(Record):
    value: float  # the discounted rewards on the way here
    discount: float
    score: int
    snapshot: int
    depth: Int32
    first_choice: Int32


@record
class Atoms(Record):
    """Hashes of the facts that hold in a state, those about the avatar first."""

    count: int
    about_avatar: int
    hashes: Annotated[Array[int], MAX_ATOMS]


@record
class WidthSearch(Search):
    width: int
    safety_samples: int
    discount: float
    score_atoms: bool

    stamp: int  # marks the entries of `seen` that belong to this move
    samples_taken: int
    expanded: int
    tried: int  # actions of the node being expanded
    first_action: int
    node_count: int
    best_value: float
    losses: Annotated[Array[int], MAX_ACTIONS]
    parent_atoms: Atoms
    atoms: Atoms
    report: Survey
    seen: Annotated[Array[UInt16], 1 << TABLE_BITS]
    nodes: Annotated[Array[Node], MAX_NODES]
    arena: Arena
