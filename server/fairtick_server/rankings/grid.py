"""Single-player results as arrays: one grid for each game, of plays by entrants."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from fairtick_games import Objective

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Weights = tuple[float, ...]

FORFEIT_SCORE = -1000.0  # what GVGAI records for a disqualified play


@dataclass(frozen=True)
class Grid:
    """Each array has a row for each play and a column for each entrant.

    A play is a level, a repeat and a vector of weights. The entrants of a row met the same
    chance. Cells that are not `played` hold 0.
    """

    played: Floats
    won: Floats
    score: Floats
    ticks: Floats
    forfeited: Floats
    late_moves: Floats
    objectives: Sequence[Objective] = ()
    """Empty unless the game has several."""
    values: Floats = field(default_factory=lambda: np.zeros((0, 0, 0)))
    """With a third axis, for `objectives`."""
    weights: Sequence[Weights] = ()
    """Of each play."""

    def plays_with(self, weights: Weights) -> NDArray[np.bool_]:
        return np.array([each == weights for each in self.weights], bool)


def grid_of(
    results: Floats, entrants: int, objectives: Sequence[Objective], weights: Sequence[Weights]
) -> Grid:
    """From one game's results, each a column of numbers.

    The rows are: the entrant's number; the level, the repeat and an index into `weights`; won,
    score, ticks, forfeited and late moves; and the value of each of `objectives`.
    """
    columns, *play = results[:4].astype(np.int64)
    shape = [each.max(initial=0) + 1 for each in play]
    # Sorted, so that nothing depends on the order in which the results came.
    plays, rows = np.unique(np.ravel_multi_index(play, shape), return_inverse=True)
    cells = np.zeros((6 + len(objectives), len(plays), entrants))
    cells[0, rows, columns] = 1
    cells[1:, rows, columns] = results[4:]
    grid = replace(
        Grid(*cells[:6]),
        objectives=objectives,
        values=np.moveaxis(cells[6:], 0, 2),
        weights=[weights[index] for index in plays % shape[-1]],
    )

    # A forfeit counts as worse than every finished play, however early it came.
    forfeited = grid.forfeited == 1
    lowest = grid.score[~forfeited].min(initial=0)
    grid.score[forfeited] = min(FORFEIT_SCORE, lowest - 1)
    grid.ticks[forfeited] = grid.ticks.max(initial=0)
    return grid
