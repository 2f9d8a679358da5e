"""Intervals and paired tests, all at the 5% level. docs/statistics.md gives their coverage."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import scipy  # which imports each part on first use; a kept leaderboard needs none
from numpy.typing import NDArray

from fairtick.results import Interval
from fairtick_server.rankings.grid import Floats, Grid, Integers
from fairtick_server.rankings.judging import SoloMethod

ALPHA = 0.05
RESAMPLES = 1000
MIN_PLAYS_TO_RESAMPLE = 5
_CELLS_AT_ONCE = 1_000_000  # of samples by games by entrants or plays, which bounds the memory


@lru_cache(maxsize=10_000)
def rate_interval(successes: float, trials: float) -> Interval | None:
    """Clopper and Pearson's exact interval, which never covers less than it claims."""
    if not trials:
        return None
    failures = trials - successes
    low = scipy.special.betaincinv(successes, failures + 1, ALPHA / 2) if successes else 0
    high = scipy.special.betaincinv(successes + 1, failures, 1 - ALPHA / 2) if failures else 1
    return float(low), float(high)


def standard_error(values: Floats) -> Floats:
    """Of the mean along the first axis."""
    return np.asarray(values.std(axis=0, ddof=1) / math.sqrt(len(values)))


def mean_interval(values: Floats) -> Interval | None:
    return mean_intervals(values[:, None], np.ones((len(values), 1)))[0]


def mean_intervals(values: Floats, present: Floats) -> list[Interval | None]:
    """For each column, of its values that are `present`.

    It is Student's t interval, widened on the side of any skew by Hall's transformation: scores
    often have a long tail, and then the plain interval covers too little.
    """
    has_enough = present.sum(axis=0) >= 2
    count = np.maximum(present.sum(axis=0), 2)
    mean = (values * present).sum(axis=0) / count
    deviations = (values - mean) * present
    error = np.sqrt((deviations**2).sum(axis=0) / (count - 1) / count)
    quantile = scipy.special.stdtrit(count - 1, 1 - ALPHA / 2)
    plain = np.array([-quantile, quantile])
    third_moment = (deviations**3).sum(axis=0) / np.maximum((count - 1) * (count - 2), 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        bend = np.where(error > 0, third_moment / (6 * count * error**3), 0)
        skewed = (1 - np.cbrt(1 - 6 * bend * (plain + bend))) / (2 * bend)
    ends = mean + np.concatenate([plain, np.where(abs(bend) > 1e-9, skewed, plain)]) * error
    intervals = zip(ends.min(axis=0).tolist(), ends.max(axis=0).tolist(), strict=True)
    return [each if known else None for each, known in zip(intervals, has_enough, strict=True)]


def can_resample(grids: Sequence[Grid]) -> bool:
    return bool(min(grid.played.sum(axis=0).min() for grid in grids) >= MIN_PLAYS_TO_RESAMPLE)


def rank_intervals(
    grids: Sequence[Grid], ranks: Integers, method: SoloMethod
) -> list[tuple[int, int]]:
    """For each entrant, the best and the worst rank that the results leave open.

    Each game's plays are resampled, the same ones for all entrants, and the league is ranked
    again. A rival is surely ahead, or behind, if it is so in all but a Bonferroni share of the
    resamples. Percentiles of the resampled ranks would cover too little among close entrants.
    """
    entrants = len(ranks)
    if entrants == 1 or not can_resample(grids):
        return [(1, entrants)] * entrants
    generator = np.random.default_rng(0)  # fixed: standings are a function of the results
    cells = sum(max(grid.played.shape) for grid in grids)
    batches = np.array_split(
        range(RESAMPLES), min(RESAMPLES, RESAMPLES * cells // _CELLS_AT_ONCE + 1)
    )
    counts = [
        [_resample(len(grid.played), len(batch), method, generator) for batch in batches]
        for grid in grids
    ]
    resampled = np.concatenate(
        [
            method.judge(grids, [each.astype(float) for each in batch]).ranks
            for batch in zip(*counts, strict=True)
        ]
    )
    needed = RESAMPLES * (1 - ALPHA / (2 * (entrants - 1)))
    surely_ahead = (_times_ahead(resampled) >= needed) & (ranks[:, None] < ranks)
    best, worst = 1 + surely_ahead.sum(axis=0), entrants - surely_ahead.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))


def _resample(
    plays: int, samples: int, method: SoloMethod, generator: np.random.Generator
) -> NDArray[np.uint8]:
    """How often each play is drawn. In bytes, since a game may have a million plays."""
    # One play fewer than there are, which makes up for the bootstrap's too small variance.
    drawn = plays // 2 if method.hangs_on_best_plays else plays - 1
    return generator.multinomial(drawn, np.full(plays, 1 / plays), samples).astype(np.uint8)


def paired_counts(grids: Sequence[Grid], method: SoloMethod) -> tuple[Integers, Integers, Integers]:
    """For entrants i and j: plays that both have, that only i won, and in which i did better."""
    entrants = grids[0].played.shape[1]
    shared, only_won, better = np.zeros((3, entrants, entrants), np.int64)
    for grid in grids:
        shared += (grid.played.T @ grid.played).astype(np.int64)
        only_won += (grid.won.T @ (grid.played - grid.won)).astype(np.int64)
        places = method.places_in_plays(grid)
        better += _times_ahead(np.where(grid.played == 1, places, np.nan))
    return shared, only_won, better


def _times_ahead(places: Integers | Floats) -> Integers:
    """In how many rows column i has a better place than column j. NaN counts neither way."""
    entrants = places.shape[1]
    narrow = places.astype(np.float32)
    times = np.zeros((entrants, entrants), np.int64)
    # Adding in bytes is several times as quick, and 255 rows cannot overflow one.
    for start in range(0, len(narrow), 255):
        part = np.zeros(times.shape, np.uint8)
        for row in narrow[start : start + 255]:
            part += (row[:, None] < row).view(np.uint8)
        times += part
    return times


def sign_tests(first: Integers, second: Integers) -> Floats:
    """Exact two-sided p-values for counts of plays that went either way, corrected by Holm."""
    # Among many pairs, few have counts of their own.
    fewer, total = np.minimum(first, second).astype(np.int64), first + second
    radix = total.max(initial=0) + 1
    distinct, inverse = np.unique(fewer * radix + total, return_inverse=True)
    tail = scipy.special.bdtr(*np.divmod(distinct, radix), 0.5)[inverse]
    order = np.argsort(tail, kind="stable")
    stepped = np.maximum.accumulate(2 * tail[order] * np.arange(len(order), 0, -1))
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(stepped, 1)
    return corrected
