"""Dijkstra's algorithm on a grid, which can stop after any cell and go on later.

Cells wait in a ring of buckets (Dial, 1969). No step is shorter than a bucket is wide, so the
order within a bucket does not matter.
"""

import math
from typing import Annotated

from fairtick_games.core.compiled import entry, inlined
from fairtick_games.core.pointers import viewer
from fairtick_games.core.records import Array, Int32, Record, UInt8, record
from fairtick_games.ptsp.engine.layout import MAX_SIDE

CELL = 4
"""The side of a cell, in pixels. A wall and the ship's room beside it always fill a whole cell."""
MAX_CELLS = (MAX_SIDE // CELL) ** 2
STEP_COUNT = 16
_BUCKETS = 256  # the ring is longer than a knight's move through the dearest lava


@record
class Distances(Record):
    """Stands for an array of rows by columns, as do the next two."""

    at: Annotated[Array[float], MAX_CELLS]


@record
class Arrivals(Record):
    """For each cell, 1 more than the step by which the flood reached it; 0 at its source."""

    at: Annotated[Array[UInt8], MAX_CELLS]


@record
class Links(Record):
    """The cost of each step from each cell, which is infinite where it cannot be taken."""

    costs: Annotated[Array[float], MAX_CELLS * STEP_COUNT]


@record
class Waiting(Record):
    cell: Int32
    next: Int32  # in its bucket; 0 is none
    distance: float


@record
class Flood(Record):
    links: int  # an address, as are the next two
    distances: int
    arrivals: int
    offsets: Annotated[Array[int], STEP_COUNT]
    bucket: int
    waiting_count: int
    used: int
    firsts: Annotated[Array[Int32], _BUCKETS]
    waiting: Annotated[Array[Waiting], MAX_CELLS * STEP_COUNT + 2]


distances_at, arrivals_at, _links_at = viewer(Distances), viewer(Arrivals), viewer(Links)


@inlined
def _reach(flood: Flood, cell: int, distance: float, arrival: int) -> None:
    distances_at(flood.distances).at[cell] = distance
    arrivals_at(flood.arrivals).at[cell] = arrival
    flood.used += 1
    flood.waiting_count += 1
    waiting, bucket = flood.waiting[flood.used], int(distance / CELL) % _BUCKETS
    waiting.cell, waiting.distance, waiting.next = cell, distance, flood.firsts[bucket]
    flood.firsts[bucket] = flood.used


@entry("the distances on a map")
def spread(flood: Flood, source: int, quota: int) -> bool:
    """Settle up to `quota` cells, and say whether more remain. Begin anew if given a source."""
    if source >= 0:
        for bucket in range(_BUCKETS):
            flood.firsts[bucket] = 0
        flood.bucket = flood.waiting_count = flood.used = 0
        _reach(flood, source, 0.0, 0)
    distances, links = distances_at(flood.distances), _links_at(flood.links)
    while flood.waiting_count and quota:
        while not flood.firsts[flood.bucket]:
            flood.bucket = (flood.bucket + 1) % _BUCKETS
        waiting = flood.waiting[flood.firsts[flood.bucket]]
        flood.firsts[flood.bucket] = waiting.next
        flood.waiting_count -= 1
        cell, distance = waiting.cell, waiting.distance
        if distance > distances.at[cell]:
            continue
        quota -= 1
        for step in range(STEP_COUNT):
            further = distance + links.costs[cell * STEP_COUNT + step]
            neighbour = cell + flood.offsets[step]
            if further < math.inf and further < distances.at[neighbour]:
                _reach(flood, neighbour, further, step + 1)
    return flood.waiting_count > 0
