"""Whether one entrant's results dominate another's, by the test of Perez and others (2015)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import mannwhitneyu

from fairtick_server.rankings import vectors
from fairtick_server.rankings.grid import Floats, Grid, Integers, Weights
from fairtick_server.rankings.statistics import ALPHA


class Dominance(NamedTuple):
    """In how many games `first` dominates `second`, neither does, and `second` does."""

    first: str
    second: str
    weights: Weights
    dominates: int
    undecided: int
    dominated: int


def dominance_of(grids: Sequence[Grid], agents: Sequence[str]) -> Iterator[Dominance]:
    """A failed game takes part as the reference point, and so is never left out."""
    firsts, seconds = np.triu_indices(len(agents), 1)
    for weights in sorted({weights for grid in grids for weights in grid.weights}):
        samples = [
            vectors.gains(grid)[grid.plays_with(weights) & grid.played.all(axis=1)]
            for grid in grids
        ]
        signs = np.array([_compare(each[:, firsts], each[:, seconds]) for each in samples])
        for first, second, by_game in zip(firsts.tolist(), seconds.tolist(), signs.T, strict=True):
            counts = (int((by_game == sign).sum()) for sign in (1, 0, -1))
            yield Dominance(agents[first], agents[second], weights, *counts)


def leads(ours: Floats, theirs: Floats) -> Floats:
    """Over games on the first axis: the sign of our lead where a U test finds one, else 0."""
    differ = mannwhitneyu(ours, theirs, method="asymptotic").pvalue < ALPHA
    return np.asarray(np.sign(ours.mean(axis=0) - theirs.mean(axis=0)) * differ)


def _compare(ours: Floats, theirs: Floats) -> Integers:
    """For each pair: 1 or -1 if all objectives differ by a U test and the means agree, else 0."""
    if not ours.size:
        return np.zeros(ours.shape[1], np.int64)
    signs = leads(ours, theirs)
    return np.asarray((signs > 0).all(axis=1).astype(np.int64) - (signs < 0).all(axis=1))
