"""Whether intervals cover what they claim, by seeded simulation. `pytest -s` prints the figures."""

import numpy as np
import pytest
from scipy import stats

from fairtick_server.rankings import gvgai, statistics
from fairtick_server.rankings.grid import Grid
from fairtick_server.rankings.methods import METHODS


def simulated_grids(generator, strengths, plays):
    """Entrants share each play's difficulty, as they share its key. Strengths are by game."""
    grids = []
    for game in strengths:
        form = game + generator.normal(size=(plays, 1)) + generator.normal(size=(plays, len(game)))
        ones = np.ones_like(form)
        grids.append(Grid(ones, 1.0 * (form > 0.5), np.round(3 * form), ones, 0 * ones, 0 * ones))
    return grids


@pytest.mark.parametrize("plays", [5, 25, 500])
def test_win_rate_intervals_cover_at_every_true_rate(plays):
    wins = np.arange(plays + 1)
    low, high = np.array([statistics.rate_interval(each, plays) for each in wins]).T
    coverages = [
        stats.binom.pmf(wins, plays, rate) @ ((low <= rate) & (rate <= high))
        for rate in np.linspace(0, 1, 401)
    ]
    print(f"win rate, {plays} plays: at least {min(coverages):.3f}")
    assert 0.95 <= min(coverages) < 0.98


@pytest.mark.parametrize(
    ("shape", "plays", "least"),
    [
        ("normal", 5, 0.95),
        ("normal", 25, 0.95),
        ("exponential", 25, 0.95),
        ("exponential", 10, 0.94),
        ("exponential", 5, 0.92),
    ],
)
def test_score_intervals_cover_the_mean(shape, plays, least):
    samples = getattr(np.random.default_rng(1), shape)(1, size=(4000, plays))
    low, high = np.array([statistics.mean_interval(sample) for sample in samples]).T
    coverage = np.mean((low <= 1) & (high >= 1))
    print(f"score, {shape}, {plays} plays: {coverage:.3f}")
    assert least <= coverage < 0.98


@pytest.mark.parametrize("plays", [5, 25])
@pytest.mark.parametrize(("field", "step"), [("close", 0.02), ("spread", 0.5)])
def test_rank_intervals_cover_every_entrants_true_rank(plays, field, step):
    generator = np.random.default_rng(2)
    strengths = step * (generator.normal(size=(5, 6)) / 2 - np.arange(6) + 2.5)
    truth = gvgai.overall_places(gvgai.places([strengths])[:, None])[0]
    covered, widths = [], []
    for _ in range(200):
        grids = simulated_grids(generator, strengths, plays)
        places = np.array([gvgai.game_places(grid, np.ones((1, plays))) for grid in grids])
        best, worst = np.array(
            statistics.rank_intervals(grids, gvgai.overall_places(places)[0], METHODS["gvgai"])
        ).T
        covered.append((best <= truth) & (truth <= worst))
        widths.append(worst - best + 1)
    coverage = np.mean(covered, axis=0).min()
    print(f"rank, {field}, {plays} plays: at least {coverage:.3f}, {np.mean(widths):.1f} of 6 wide")
    assert coverage >= 0.95
    if (field, plays) == ("spread", 25):
        assert np.mean(widths) < 2.5  # it does not cover by claiming nothing


@pytest.mark.parametrize(("lead", "least", "most"), [(0, 0.005, 0.05), (1, 0.9, 1)])
def test_equal_entrants_are_seldom_separated_and_a_real_lead_is(lead, least, most):
    generator = np.random.default_rng(3)
    strengths = np.tile([lead, 0, 0, 0, 0, 0], (4, 1))
    first, second = np.triu_indices(6, 1)
    found = []
    for _ in range(1000):
        *_, better = statistics.paired_counts(
            simulated_grids(generator, strengths, 25), METHODS["gvgai"]
        )
        p_values = statistics.sign_tests(better[first, second], better[second, first])
        found.append(p_values.min() < statistics.ALPHA)
    print(f"any of 15 pairs separated, lead {lead}: {np.mean(found):.3f}")
    assert least <= np.mean(found) <= most


def test_sign_tests_are_scipys_with_holms_correction():
    first, second = np.array([9, 0, 3, 20]), np.array([1, 0, 12, 2])
    raw = [stats.binomtest(9, 10).pvalue, 1, stats.binomtest(3, 15).pvalue]
    expected = [3 * raw[0], 1, 2 * raw[2], 4 * stats.binomtest(20, 22).pvalue]
    assert statistics.sign_tests(first, second) == pytest.approx(expected)
