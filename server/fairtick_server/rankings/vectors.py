"""The two rankings for games of several objectives: hypervolume, and the 2013 competition's points.

Both judge only completed games, so each is multiplied by the share of an entrant's games that it
completed: a failure always costs. As in `gvgai`, `counts` holds a batch of samples of the plays.
"""

from collections.abc import Sequence

import moocore
import numpy as np

from fairtick_games import Objective
from fairtick_server.rankings.grid import Floats, Grid

RECORD_POINTS = np.array([0, 2, 9, 24])
"""For holding the best value of so many objectives."""


def reference_point(objectives: Sequence[Objective]) -> Floats:
    """The worst value that the rules allow in each objective. It does not depend on the field."""
    return np.array([(each.bounds or (0, 0))[not each.maximise] for each in objectives], float)


def whole_volume(objectives: Sequence[Objective]) -> float:
    """The hypervolume of a result that is the best possible in every objective."""
    return float(np.prod([np.ptp(each.bounds or (0, 0)) for each in objectives]))


def gains(grid: Grid) -> Floats:
    """By play, entrant and objective: how far a result beats the reference point. 0 if failed."""
    signs = [1 if each.maximise else -1 for each in grid.objectives]
    beyond = (grid.values - reference_point(grid.objectives)) * signs
    return np.asarray(np.maximum(beyond, 0) * grid.won[..., None])


def completion(grid: Grid, counts: Floats) -> Floats:
    return np.asarray(counts @ grid.won / np.maximum(counts @ grid.played, 1))


def hypervolumes(grid: Grid, counts: Floats) -> Floats:
    """Of each entrant's results, in the objectives' own units."""
    if len(counts) > 1:
        from fairtick_server.rankings.volumes import subset_volumes  # Numba is slow to import

        return subset_volumes(gains(grid), counts > 0)
    measure = moocore.Hypervolume(np.zeros(len(grid.objectives)), maximise=True)
    by_entrant = gains(grid)[counts[0] > 0].swapaxes(0, 1)
    return np.array([[measure(results) if len(results) else 0.0 for results in by_entrant]])


def competition_points(grid: Grid, counts: Floats) -> Floats:
    """An entrant's result is its first completed game or, in a resample, its most drawn one."""
    points = np.zeros((len(counts), grid.won.shape[1]))
    results, completed = gains(grid), grid.won.T == 1
    for sample, drawn in zip(points, counts, strict=True):
        plays = np.argsort(-drawn, kind="stable")[: np.count_nonzero(drawn)]
        candidates = completed[:, plays]
        if len(entrants := np.flatnonzero(candidates.any(axis=1))):
            entries = results[plays[candidates.argmax(axis=1)[entrants]], entrants]
            front = moocore.is_nondominated(entries, maximise=True, keep_weakly=True)
            records = (entries[front] == entries[front].max(axis=0)).sum(axis=1)
            sample[entrants[front]] = 1 + RECORD_POINTS[records]
    return points


def hypervolume_score(grid: Grid, counts: Floats) -> Floats:
    """Out of 100, so that games with different units weigh alike."""
    share = hypervolumes(grid, counts) / whole_volume(grid.objectives)
    return 100 * share * completion(grid, counts)


def competition_score(grid: Grid, counts: Floats) -> Floats:
    return competition_points(grid, counts) * completion(grid, counts)


def front_of(grid: Grid, entrant: int) -> Floats:
    """The entrant's distinct completed results that none of its others dominates, in order."""
    results: Floats = grid.values[grid.won[:, entrant] == 1, entrant]
    if not len(results):
        return results
    maximised = [each.maximise for each in grid.objectives]
    front = results[moocore.is_nondominated(results, maximise=maximised)]
    return np.asarray(front[np.lexsort(front.T[::-1])])
