"""Single-player results as arrays: one grid for each game, of plays by entrants."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairtick_games import Objective

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Weights = tuple[float, ...]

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
    values: Sequence[float] = ()
    """Of the game's objectives."""
    weights: Sequence[float] | None = None

    @property
    def play(self) -> tuple[int, int, Weights]:
        return self.level, self.repeat, tuple(self.weights or ())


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


def grids_of(
    results: Iterable[Result], games: Mapping[str, Sequence[Objective]], agents: Sequence[str]
) -> dict[str, Grid]:
    by_game = defaultdict(list)
    for result in results:
        by_game[result.game].append(result)
    columns = {agent: column for column, agent in enumerate(agents)}
    return {
        game: _grid(by_game[game], columns, objectives if len(objectives) > 1 else ())
        for game, objectives in games.items()
    }


def _grid(results: list[Result], columns: dict[str, int], objectives: Sequence[Objective]) -> Grid:
    # Sorted, so that nothing depends on the order in which the results came.
    plays = sorted({result.play for result in results})
    rows = {play: row for row, play in enumerate(plays)}
    cells = np.zeros((6 + len(objectives), len(rows), len(columns)))
    for each in results:
        tallies = (1, each.won, each.score, each.ticks, each.forfeited, each.late_moves)
        cells[:, rows[each.play], columns[each.agent]] = (*tallies, *each.values[: len(objectives)])
    values, weights = np.moveaxis(cells[6:], 0, 2), [play[-1] for play in plays]
    grid = replace(Grid(*cells[:6]), objectives=objectives, values=values, weights=weights)

    # A forfeit counts as worse than every finished play, however early it came.
    forfeited = grid.forfeited == 1
    lowest = grid.score[~forfeited].min(initial=0)
    grid.score[forfeited] = min(FORFEIT_SCORE, lowest - 1)
    grid.ticks[forfeited] = grid.ticks.max(initial=0)
    return grid
