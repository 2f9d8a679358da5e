"""What a method of ranking single-player games consists of.

A method ranks a batch of samples, in which each play is counted `counts[sample, play]` times. The
standings are the sample that counts every play once, and the bootstrap draws the others.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairtick_server.rankings import gvgai, vectors
from fairtick_server.rankings.grid import Floats, Grid, Integers


class Verdict(NamedTuple):
    places: Integers
    """By game, sample and entrant."""
    points: NDArray[Any]
    """Likewise."""
    ranks: Integers
    """By sample and entrant."""


Judge = Callable[[Sequence[Grid], Sequence[Floats]], Verdict]
"""From each game's grid and counts."""


@dataclass(frozen=True)
class SoloMethod:
    explanation: str
    judge: Judge
    weighs_objectives: bool = False
    """If so, every game must have several."""
    hangs_on_best_plays: bool = False
    """If so, a resample draws only half of the plays, or it would seldom leave those out."""

    def places_in_plays(self, grid: Grid) -> Integers:
        """Who did better in each single play."""
        if self.weighs_objectives:
            return gvgai.places([grid.won, vectors.gains(grid).prod(axis=2), -grid.forfeited])
        # Only a win is better for being quick; there is no merit in dying sooner.
        return gvgai.places([grid.won, grid.score, -grid.ticks * grid.won])


def by_places(grids: Sequence[Grid], counts: Sequence[Floats]) -> Verdict:
    places = np.array(list(map(gvgai.game_places, grids, counts)))
    return Verdict(places, gvgai.points_for(places), gvgai.overall_places(places))


def by_points(score: Callable[[Grid, Floats], Floats]) -> Judge:
    """The most points in all win. `score` gives one game's, by sample and entrant."""

    def judge(grids: Sequence[Grid], counts: Sequence[Floats]) -> Verdict:
        points = np.array(list(map(score, grids, counts)))
        # Rounded, so that the order of summing cannot break a tie.
        totals = points.sum(axis=0).round(9)
        return Verdict(gvgai.places([points.round(9)]), points, gvgai.places([totals]))

    return judge
