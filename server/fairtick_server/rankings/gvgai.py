"""The ranking of the General Video Game AI competition.

In each game, entrants are ordered by wins, then score, then fewest ticks, and the first ten earn
Formula 1 points. The most points win; then the most first places, second places, and so on.

Every function takes a batch of samples on its first axis, so that the bootstrap and the real
standings are ranked by the same code.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairtick_server.rankings.grid import Floats, Grid, Integers

POINTS = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)


def places(criteria: Sequence[NDArray[Any]]) -> Integers:
    """Places from 1 along the last axis, by criteria in which more is better, the first foremost.

    Entrants that are level share a place, and the next places are skipped.
    """
    order = np.lexsort([-criterion for criterion in reversed(criteria)])
    behind_previous = np.zeros(order.shape, dtype=bool)
    for criterion in criteria:
        ordered = np.take_along_axis(criterion, order, axis=-1)
        behind_previous[..., 1:] |= ordered[..., 1:] != ordered[..., :-1]
    ahead = np.maximum.accumulate(behind_previous * np.arange(order.shape[-1]), axis=-1)
    result = np.empty(order.shape, dtype=np.int64)
    np.put_along_axis(result, order, ahead + 1, axis=-1)
    return result


def game_places(grid: Grid, counts: Floats) -> Integers:
    """Places in one game when each play is counted `counts[sample, play]` times.

    An entrant with no result comes after the last place that earns points.
    """
    played = counts @ grid.played
    # Means, which order a full grid as totals do, and stay fair while a run is half played.
    # Rounded, so that the order of summing cannot break a tie.
    wins, score, ticks = (
        np.round(counts @ values / np.maximum(played, 1), 9)
        for values in (grid.won, grid.score, grid.ticks)
    )
    unplaced = max(len(POINTS), played.shape[-1]) + 1
    return np.where(played > 0, places([np.sign(played), wins, score, -ticks]), unplaced)


def points_for(game_places: Integers) -> Integers:
    return np.take(np.array([*POINTS, 0]), game_places - 1, mode="clip")


def overall_places(by_game: Integers) -> Integers:
    """From places by game, sample and entrant, to places by sample and entrant."""
    # Comparing sorted places is the same as comparing the counts of firsts, of seconds, ...
    return places([points_for(by_game).sum(axis=0), *-np.sort(by_game, axis=0)])
