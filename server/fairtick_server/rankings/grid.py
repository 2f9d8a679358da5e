"""Single-player results as arrays: one grid for each game, of plays by entrants."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

FORFEIT_SCORE = -1000.0  # what GVGAI records for a disqualified play


class Result(NamedTuple):
    game: str
    level: int
    repeat: int
    agent: str
    won: bool
    score: float
    ticks: int
    forfeited: bool
    late_moves: int


@dataclass(frozen=True)
class Grid:
    """Each array has a row for each play (a level and a repeat) and a column for each entrant.

    The entrants of a row met the same chance. Cells that are not `played` hold 0.
    """

    played: Floats
    won: Floats
    score: Floats
    ticks: Floats
    forfeited: Floats
    late_moves: Floats


def grids_of(
    results: Iterable[Result], games: Sequence[str], agents: Sequence[str]
) -> dict[str, Grid]:
    by_game = defaultdict(list)
    for result in results:
        by_game[result.game].append(result)
    columns = {agent: column for column, agent in enumerate(agents)}
    return {game: _grid(by_game[game], columns) for game in games}


def _grid(results: list[Result], columns: dict[str, int]) -> Grid:
    # Sorted, so that nothing depends on the order in which the results came.
    plays = sorted({(result.level, result.repeat) for result in results})
    rows = {play: row for row, play in enumerate(plays)}
    cells = np.zeros((6, len(rows), len(columns)))
    for each in results:
        values = (1, each.won, each.score, each.ticks, each.forfeited, each.late_moves)
        cells[:, rows[each.level, each.repeat], columns[each.agent]] = values
    grid = Grid(*cells)

    # A forfeit counts as worse than every finished play, however early it came.
    forfeited = grid.forfeited == 1
    lowest = grid.score[~forfeited].min(initial=0)
    grid.score[forfeited] = min(FORFEIT_SCORE, lowest - 1)
    grid.ticks[forfeited] = grid.ticks.max(initial=0)
    return grid
