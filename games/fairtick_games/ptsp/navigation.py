"""Shortest distances round the walls of a map, for route planners and pilots."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from fairtick_games.ptsp.definition import Map, Place
from fairtick_games.ptsp.engine.layout import PICK_UP_DISTANCE, WALL_BITS, Terrain

CELL = 4
"""The side of a cell, in pixels. A wall and the ship's room beside it always fill a whole cell."""

_SHIP_RADIUS = 4.3  # a little under the probes' radius, as the ship can slide along a wall
_TIGHT_COST = 0.25  # more, for a cell in which there is next to no room
_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))

Grid = NDArray[np.float64]


class Navigation:
    """The map as a graph of cells. A pixel of lava counts as `lava_cost` pixels of ground."""

    def __init__(self, rules: Map, lava_cost: float = 1.0) -> None:
        self.rules = rules
        pixels = rules.pixels()
        room = _share_of_cells(_where_ship_fits(pixels & WALL_BITS != 0))
        self._open = room > 0
        lava = _share_of_cells(pixels == Terrain.LAVA)
        costs = 1 + (lava_cost - 1) * lava + _TIGHT_COST * (1 - room)
        self._graph = _link_cells(np.where(self._open, costs, np.inf))
        self._fields: dict[int, Grid] = {}
        self.start_cell = self._cell_near(rules.start, np.ones_like(self._open))
        self.from_start = self._spread(self.start_cell)
        """The distance from the start at [row, column]; infinite where the ship cannot go."""
        reached = np.isfinite(self.from_start)
        self.cells = [self._cell_near(place, reached) for place in rules.pick_ups]
        """For each pick-up, the (row, column) from which to take it."""

    def is_reachable(self, pick_up: int) -> bool:
        return bool(np.isfinite(self.from_start[self.cells[pick_up]]))

    def field(self, pick_up: int) -> Grid:
        """The distance to a pick-up at [row, column]."""
        if pick_up not in self._fields:
            self._fields[pick_up] = self._spread(self.cells[pick_up])
        return self._fields[pick_up]

    def _spread(self, cell: tuple[int, int]) -> Grid:
        node = np.ravel_multi_index(cell, self._open.shape)
        distances: Grid = dijkstra(self._graph, indices=node)
        return distances.reshape(self._open.shape)

    def _cell_near(self, place: Place, wanted: NDArray[np.bool_]) -> tuple[int, int]:
        """The nearest open and wanted cell within reach of a place, or else its own."""
        x, y = place
        own = (y // CELL, x // CELL)
        candidates = []
        for down, across in itertools.product(range(-2, 3), repeat=2):
            row, column = cell = own[0] + down, own[1] + across
            gap = math.dist((y + 0.5, x + 0.5), ((row + 0.5) * CELL, (column + 0.5) * CELL))
            inside = 0 <= row < wanted.shape[0] and 0 <= column < wanted.shape[1]
            if inside and gap < PICK_UP_DISTANCE and self._open[cell] and wanted[cell]:
                candidates.append((gap, cell))
        return min(candidates, default=(0, own))[1]


def _where_ship_fits(walls: NDArray[np.bool_]) -> NDArray[np.bool_]:
    height, width = walls.shape
    reach = int(_SHIP_RADIUS)
    padded, blocked = np.pad(walls, reach, constant_values=True), np.zeros_like(walls)
    for down, across in itertools.product(range(2 * reach + 1), repeat=2):
        if math.hypot(down - reach, across - reach) <= _SHIP_RADIUS:
            blocked |= padded[down : down + height, across : across + width]
    return ~blocked


def _share_of_cells(marked: NDArray[np.bool_]) -> Grid:
    padded = np.pad(marked, [(0, -side % CELL) for side in marked.shape])
    blocks = padded.reshape(padded.shape[0] // CELL, CELL, -1, CELL)
    shares: Grid = blocks.mean(axis=(1, 3))
    return shares


def _link_cells(costs: Grid) -> csr_array:
    """Knight's moves keep distances within 3% of the truth in every direction."""
    rows, columns = costs.shape
    margin = 2
    padded = np.pad(costs, margin, constant_values=np.inf)
    nodes = np.arange(costs.size, dtype=np.int32).reshape(costs.shape)

    def shifted(down: int, across: int) -> Grid:
        top, left = margin + down, margin + across
        return padded[top : top + rows, left : left + columns]

    starts, ends, lengths = [], [], []
    for down, across in _STEPS:
        # Every cell of the step's bounding box counts, so that no step cuts a corner.
        box = itertools.product(range(down + 1), range(min(across, 0), max(across, 0) + 1))
        cost = np.mean([shifted(*offset) for offset in box], axis=0)
        linked = np.isfinite(cost)
        starts.append(nodes[linked])
        ends.append(nodes[linked] + down * columns + across)
        lengths.append(cost[linked] * CELL * math.hypot(down, across))
    both_ways = (np.concatenate(starts + ends), np.concatenate(ends + starts))
    return csr_array((np.concatenate(lengths * 2), both_ways), shape=(costs.size, costs.size))
