"""Intervals and paired tests, all at the 5% level. docs/statistics.md gives their coverage."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from fairtick.results import Interval, RankingName
from fairtick_server.rankings import methods
from fairtick_server.rankings.grid import Floats, Grid, Integers

ALPHA = 0.05
RESAMPLES = 1000
MIN_PLAYS_TO_RESAMPLE = 5


def rate_interval(successes: int, trials: int) -> Interval | None:
    """Clopper and Pearson's exact interval, which never covers less than it claims."""
    if not trials:
        return None
    failures = trials - successes
    low = special.betaincinv(successes, failures + 1, ALPHA / 2) if successes else 0
    high = special.betaincinv(successes + 1, failures, 1 - ALPHA / 2) if failures else 1
    return float(low), float(high)


def standard_error(values: Floats) -> Floats:
    """Of the mean along the first axis."""
    return np.asarray(values.std(axis=0, ddof=1) / math.sqrt(len(values)))


def mean_interval(values: Floats) -> Interval | None:
    """Student's t interval, widened on the side of any skew by Hall's transformation.

    Scores often have a long tail, and then the plain interval covers too little.
    """
    count = len(values)
    if count < 2:
        return None
    error, quantile = standard_error(values), special.stdtrit(count - 1, 1 - ALPHA / 2)
    reaches = np.array([-quantile, quantile])
    third_moment = ((values - values.mean()) ** 3).sum() / max((count - 1) * (count - 2), 1)
    bend = third_moment / (6 * count * error**3) if error else 0
    if abs(bend) > 1e-9:
        skewed = (1 - np.cbrt(1 - 6 * bend * (reaches + bend))) / (2 * bend)
        reaches = np.concatenate([reaches, skewed])
    ends = values.mean() + reaches * error
    return float(ends.min()), float(ends.max())


def rank_intervals(
    grids: Sequence[Grid], ranks: Integers, ranking: RankingName = "gvgai"
) -> list[tuple[int, int]]:
    """For each entrant, the best and the worst rank that the results leave open.

    Each game's plays are resampled, the same ones for all entrants, and the league is ranked
    again. A rival is surely ahead, or behind, if it is so in all but a Bonferroni share of the
    resamples. Percentiles of the resampled ranks would cover too little among close entrants.
    """
    entrants = len(ranks)
    if min(grid.played.sum(axis=0).min() for grid in grids) < MIN_PLAYS_TO_RESAMPLE:
        return [(1, entrants)] * entrants
    generator = np.random.default_rng(0)  # fixed: standings are a function of the results
    counts = [_resample(len(grid.played), ranking, generator) for grid in grids]
    resampled = methods.judge(ranking, grids, counts).ranks
    needed = RESAMPLES * (1 - ALPHA / (2 * max(1, entrants - 1)))
    surely_ahead = (_times_ahead(resampled) >= needed) & (ranks[:, None] < ranks)
    best, worst = 1 + surely_ahead.sum(axis=0), entrants - surely_ahead.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))


def _resample(plays: int, ranking: RankingName, generator: np.random.Generator) -> Floats:
    # One play fewer than there are, which makes up for the bootstrap's too small variance. A
    # hypervolume hangs on a few best plays, which only a much smaller sample often leaves out.
    drawn = plays // 2 if ranking == "hypervolume" else plays - 1
    return generator.multinomial(drawn, np.full(plays, 1 / plays), RESAMPLES).astype(float)


def paired_counts(
    grids: Sequence[Grid], ranking: RankingName = "gvgai"
) -> tuple[Integers, Integers, Integers]:
    """For entrants i and j: plays that both have, that only i won, and in which i did better."""
    played = np.concatenate([grid.played for grid in grids])
    won = np.concatenate([grid.won for grid in grids])
    places = np.concatenate([methods.places_in_plays(ranking, grid) for grid in grids])
    better = _times_ahead(np.where(played == 1, places, np.nan))
    return (played.T @ played).astype(np.int64), (won.T @ (played - won)).astype(np.int64), better


def _times_ahead(places: Integers | Floats) -> Integers:
    """In how many rows column i has a better place than column j. NaN counts neither way."""
    return np.array([(column[:, None] < places).sum(axis=0) for column in places.T])


def sign_tests(first: Integers, second: Integers) -> Floats:
    """Exact two-sided p-values for counts of plays that went either way, corrected by Holm."""
    tail = special.bdtr(np.minimum(first, second), first + second, 0.5)
    order = np.argsort(tail, kind="stable")
    stepped = np.maximum.accumulate(2 * tail[order] * np.arange(len(order), 0, -1))
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(stepped, 1)
    return corrected
