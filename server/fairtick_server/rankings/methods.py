"""The ways in which a league can be ranked."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairtick.results import RankingName
from fairtick_server.rankings import gvgai, vectors
from fairtick_server.rankings.grid import Floats, Grid, Integers

_SCORES: dict[RankingName, Callable[[Grid, Floats], Floats]] = {
    "hypervolume": vectors.hypervolume_score,
    "pareto-points": vectors.competition_score,
}


class Verdict(NamedTuple):
    places: Integers
    """By game, sample and entrant."""
    points: NDArray[Any]
    """Likewise."""
    ranks: Integers
    """By sample and entrant."""


def judge(ranking: RankingName, grids: Sequence[Grid], counts: Sequence[Floats]) -> Verdict:
    """Rank a league when each play of a game is counted `counts[game][sample, play]` times."""
    if ranking == "gvgai":
        places = np.array(list(map(gvgai.game_places, grids, counts)))
        return Verdict(places, gvgai.points_for(places), gvgai.overall_places(places))
    points = np.array(list(map(_SCORES[ranking], grids, counts)))
    # Rounded, so that the order of summing cannot break a tie.
    totals = points.sum(axis=0).round(9)
    return Verdict(gvgai.places([points.round(9)]), points, gvgai.places([totals]))


def places_in_plays(ranking: RankingName, grid: Grid) -> Integers:
    """Who did better in each single play."""
    if ranking == "gvgai":
        # Only a win is better for being quick; there is no merit in dying sooner.
        return gvgai.places([grid.won, grid.score, -grid.ticks * grid.won])
    return gvgai.places([grid.won, vectors.gains(grid).prod(axis=2), -grid.forfeited])
