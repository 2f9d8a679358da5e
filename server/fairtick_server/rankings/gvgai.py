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
    # Each criterion is a digit of one key: several plain sorts are quicker than one `lexsort`.
    entrants = criteria[0].shape[-1]
    key, bound = np.zeros(criteria[0].shape, np.int64), 1
    for criterion in criteria:
        if bound * entrants >= 2**63:
            key, bound = _count_lower(key), entrants
        if (criterion != criterion[..., :1]).any():
            key, bound = key * entrants + _count_lower(-criterion), bound * entrants
    return _count_lower(key) + 1


def _count_lower(values: NDArray[Any]) -> Integers:
    """For each value, how many along the last axis are lower."""
    width = values.shape[-1]
    order = values.reshape(-1, width).argsort()
    order += np.arange(0, values.size, width)[:, None]
    ordered = values.take(order)
    lower = np.zeros(order.shape, np.int64)
    lower[:, 1:] = (ordered[:, 1:] != ordered[:, :-1]) * np.arange(1, width)
    counts = np.empty(values.size, np.int64)
    counts[order] = np.maximum.accumulate(lower, axis=1)
    return counts.reshape(values.shape)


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
