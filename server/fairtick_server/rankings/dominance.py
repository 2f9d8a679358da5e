"""Whether one entrant's results dominate another's, by the test of Perez and others (2015)."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy

from fairtick_server.rankings import vectors
from fairtick_server.rankings.grid import Floats, Grid, Integers, Weights
from fairtick_server.rankings.statistics import ALPHA

_VALUES_AT_ONCE = 1_000_000  # of plays by pairs by objectives, which bounds the memory


class Dominance(NamedTuple):
    """In how many games `first` dominates `second`, neither does, and `second` does."""

    first: str
    second: str
    weights: Weights
    dominates: int
    undecided: int
    dominated: int


def dominance_of(
    grids: Sequence[Grid], agents: Sequence[str], pairs: Sequence[tuple[int, int]] | None = None
) -> Iterator[Dominance]:
    """Of these pairs of columns, or of all. A failed game takes part as the reference point."""
    pairs = list(combinations(range(len(agents)), 2)) if pairs is None else pairs
    sides = np.array(pairs, np.int64).reshape(-1, 2)
    for weights in sorted({weights for grid in grids for weights in grid.weights}):
        signs = np.array([_signs(grid, weights, sides) for grid in grids])
        counts = np.array([(signs == sign).sum(axis=0) for sign in (1, 0, -1)]).T.tolist()
        for (first, second), tally in zip(pairs, counts, strict=True):
            yield Dominance(agents[first], agents[second], weights, *tally)


def _signs(grid: Grid, weights: Weights, pairs: Integers) -> Integers:
    sample = vectors.gains(grid)[grid.plays_with(weights) & grid.played.all(axis=1)]
    batches = np.array_split(pairs, sample[:, 0].size * len(pairs) // _VALUES_AT_ONCE + 1)
    return np.concatenate([_compare(*(sample[:, side] for side in each.T)) for each in batches])


def leads(ours: Floats, theirs: Floats) -> Floats:
    """Over games on the first axis: the sign of our lead where a U test finds one, else 0."""
    differ = scipy.stats.mannwhitneyu(ours, theirs, method="asymptotic").pvalue < ALPHA
    return np.asarray(np.sign(ours.mean(axis=0) - theirs.mean(axis=0)) * differ)


def _compare(ours: Floats, theirs: Floats) -> Integers:
    """For each pair: 1 or -1 if all objectives differ by a U test and the means agree, else 0."""
    if not ours.size:
        return np.zeros(ours.shape[1], np.int64)
    signs = leads(ours, theirs)
    return np.asarray((signs > 0).all(axis=1).astype(np.int64) - (signs < 0).all(axis=1))
