"""Shortest distances round the walls of a map, for route planners and pilots."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairtick_games.core.records import allocate
from fairtick_games.ptsp.definition import Map, Place
from fairtick_games.ptsp.engine.layout import PICK_UP_DISTANCE, WALL_BITS, Terrain
from fairtick_games.ptsp.flood import CELL, STEP_COUNT, Flood, spread

__all__ = ["CELL", "STEPS", "Grid", "Navigation"]

_SHIP_RADIUS = 4.3  # a little under the probes' radius, as the ship can slide along a wall
_TIGHT_COST = 0.25  # more, for a cell in which there is next to no room
_SLICE_CELLS = 10_000  # about half a millisecond
_ONWARD = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))
STEPS = (*_ONWARD, *((-down, -across) for down, across in _ONWARD))
"""Knight's moves keep distances within 3% of the truth in every direction."""

Grid = NDArray[np.float64]


class Paths(NamedTuple):
    """The shortest paths between one cell and all the others."""

    distances: Grid
    arrivals: NDArray[np.uint8]
    """See `flood.Arrivals`."""


class Navigation:
    """The map as a graph of cells. A pixel of lava counts as `lava_cost` pixels of ground."""

    def __init__(self, rules: Map, lava_cost: float = 1.0) -> None:
        self.rules = rules
        pixels = rules.pixels()
        room = _share_of_cells(_where_ship_fits(pixels & WALL_BITS != 0))
        self._open = room > 0
        self.lava = _share_of_cells(pixels == Terrain.LAVA)
        """The share of each cell that is lava."""
        costs = 1 + (lava_cost - 1) * self.lava + _TIGHT_COST * (1 - room)
        self._links = _link_cells(np.where(self._open, costs, np.inf))
        self._paths: dict[tuple[int, int], Paths] = {}
        self.start_cell = self._cell_near(rules.start, np.ones_like(self._open))
        self.from_start = self.paths(self.start_cell).distances
        """The distance from the start at [row, column]; infinite where the ship cannot go."""
        reached = np.isfinite(self.from_start)
        self.cells = [self._cell_near(place, reached) for place in rules.pick_ups]
        """For each pick-up, the (row, column) from which to take it."""

    def is_reachable(self, pick_up: int) -> bool:
        return bool(np.isfinite(self.from_start[self.cells[pick_up]]))

    def field(self, pick_up: int) -> Grid:
        """The distance to a pick-up at [row, column]."""
        return self.paths(self.cells[pick_up]).distances

    def paths(self, cell: tuple[int, int]) -> Paths:
        for _ in self._spread([cell]):
            pass
        return self._paths[cell]

    def survey(self) -> Iterator[None]:
        """Work out the field of every pick-up now, in slices, for a caller that has a deadline."""
        return self._spread(self.cells)

    def _spread(self, cells: list[tuple[int, int]]) -> Iterator[None]:
        if not (sources := [cell for cell in dict.fromkeys(cells) if cell not in self._paths]):
            return
        shape, flood, run = self._open.shape, allocate(Flood), spread.load()
        flood.links = self._links.ctypes.data
        for index, (down, across) in enumerate(STEPS):
            flood.offsets[index] = down * shape[1] + across
        for row, column in sources:
            paths = Paths(np.full(shape, np.inf), np.zeros(shape, np.uint8))
            flood.distances, flood.arrivals = (grid.ctypes.data for grid in paths)
            run(flood, row * shape[1] + column, 0)
            yield
            while run(flood, -1, _SLICE_CELLS):
                yield
            self._paths.setdefault((row, column), paths)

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


def _link_cells(costs: Grid) -> Grid:
    """The cost of each step, at [row, column, step]."""
    rows, columns = costs.shape
    margin = 2

    def shifted(padded: Grid, down: int, across: int) -> Grid:
        top, left = margin + down, margin + across
        return padded[top : top + rows, left : left + columns]

    padded = np.pad(costs, margin, constant_values=np.inf)
    links = np.empty((STEP_COUNT, rows, columns))
    for step, (down, across) in enumerate(_ONWARD):
        # Every cell of the step's bounding box counts, so that no step cuts a corner.
        box = itertools.product(range(down + 1), range(min(across, 0), max(across, 0) + 1))
        cost = np.mean([shifted(padded, *offset) for offset in box], axis=0)
        links[step] = cost * CELL * math.hypot(down, across)
        back = np.pad(links[step], margin, constant_values=np.inf)
        links[step + len(_ONWARD)] = shifted(back, -down, -across)
    return np.ascontiguousarray(np.moveaxis(links, 0, 2))
