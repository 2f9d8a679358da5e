import random

import numpy as np
import pytest
from tests.grids import Result, grids_of

from fairtick_games import Objective
from fairtick_server.rankings import statistics, vectors
from fairtick_server.rankings.dominance import dominance_of
from fairtick_server.rankings.methods import METHODS
from fairtick_server.rankings.standings import rank

FLIGHT = [Objective(name, False, (0, 5000)) for name in ("time", "fuel", "damage")]
SEA = [Objective("moves", False, (0, 100)), Objective("treasure", True, (0, 124))]
FAILED = None


def grids(*games, objectives=FLIGHT):
    """Each game maps an agent to its results. A failure's own values would be the best of all."""
    results = [
        Result(
            str(index), 0, repeat, agent, values is not FAILED, 0, 1, False, 0, values or (0,) * 3
        )
        for index, game in enumerate(games)
        for agent, plays in game.items()
        for repeat, values in enumerate(plays)
    ]
    random.Random(0).shuffle(results)
    agents = sorted(games[0])
    return grids_of(
        results, {str(index): objectives for index in range(len(games))}, agents
    ), agents


def points(ranking, *games, **options):
    return {
        row.agent: row.points for row in rank(*grids(*games, **options), METHODS[ranking]).standings
    }


def test_the_competitions_published_example():
    entries = {
        "PurofMovio": [(1745, 403, 301)],
        "mmorenosi": [(4472, 182, 812)],
        "epowley": [(2737, 227, 519)],
        "macrors": [(1747, 761, 393)],
        "Weijia": [(1809, 590, 485)],
    }
    assert points("pareto-points", entries) == dict(zip(entries, [10, 3, 1, 0, 0], strict=True))


def test_equal_results_share_records_and_a_dominated_one_holds_none():
    entries = {"a": [(1, 1, 1)], "b": [(1, 1, 1)], "c": [(1, 1, 2)], "d": [FAILED]}
    standings = rank(*grids(entries, entries), METHODS["pareto-points"]).standings
    assert [(row.rank, row.points) for row in standings] == [(1, 50), (1, 50), (3, 0), (3, 0)]


def test_the_first_completed_game_counts_and_failures_cost():
    entries = {"a": [FAILED, (1, 1, 9), (1, 1, 1), FAILED], "b": [(5, 5, 5)] * 4}
    assert points("pareto-points", entries) == {"a": 10 / 2, "b": 3}


def test_hypervolume_is_that_of_all_an_entrants_results_from_the_stated_reference():
    entries = {
        "spread": [(1, 1), (19, 124), (19, 50)],
        "flaky": [(1, 1), (19, 124), FAILED],
        "lost": [FAILED] * 3,
    }
    [table] = rank(*grids(entries, objectives=SEA), METHODS["hypervolume"]).games
    volume = 81 * 124 + 18
    assert table.reference_point == {"moves": 100, "treasure": 0}
    assert [(row.agent, row.hypervolume, row.points, row.front) for row in table.rows] == [
        ("spread", volume, pytest.approx(volume / 124), [[1, 1], [19, 124]]),
        ("flaky", volume, pytest.approx(volume / 124 * 2 / 3), [[1, 1], [19, 124]]),
        ("lost", 0, 0, []),
    ]


@pytest.mark.parametrize("ranking", ["hypervolume", "pareto-points"])
def test_a_run_with_no_results_yet_has_standings(ranking):
    assert points(ranking, {"a": [], "b": []}) == {"a": 0, "b": 0}


@pytest.mark.parametrize("objectives", [FLIGHT, SEA])
@pytest.mark.parametrize(("plays", "values"), [(2, 9), (12, 3), (40, 100), (2500, 100)])
def test_resampled_hypervolumes_are_those_that_moocore_finds_one_by_one(objectives, plays, values):
    chance = np.random.default_rng(0)
    entries = {
        name: [
            FAILED
            if chance.random() < 0.2
            else tuple(chance.integers(values, size=len(objectives)))
            for _ in range(plays)
        ]
        for name in "ab"
    }
    [grid] = grids(entries, objectives=objectives)[0].values()
    counts = chance.poisson(0.5, (1000, plays)).astype(float)
    singly = [vectors.hypervolumes(grid, each[None])[0] for each in counts[::9]]
    assert np.array_equal(vectors.hypervolumes(grid, counts)[::9], singly)
    assert np.any(singly)


def test_dominance_needs_all_three_objectives_to_differ():
    def sample(*means):
        return [tuple(mean + noise for mean in means) for noise in range(8)]

    usual = sample(100, 100, 100)
    rivals = [sample(200, 200, 200), sample(200, 200, 101), sample(200, 200, 50), sample(9, 9, 9)]
    by_game, agents = grids(*({"a": usual, "b": each} for each in [*rivals, [FAILED] * 8]))
    assert list(dominance_of(list(by_game.values()), agents)) == [("a", "b", (), 2, 2, 1)]
    assert list(dominance_of(list(by_game.values()), agents, [(1, 0)])) == [("b", "a", (), 1, 2, 2)]


@pytest.mark.parametrize("ranking", ["hypervolume", "pareto-points"])
@pytest.mark.parametrize(("gap", "least", "most"), [(0, 0, 0.05), (300, 0.9, 1)])
def test_rank_intervals_seldom_part_equal_entrants_and_do_part_unequal_ones(
    ranking, gap, least, most
):
    chance, parted = np.random.default_rng(1), []
    for _ in range(60):
        games = [
            {
                name: chance.normal(mean, 50, (5, 3)).tolist()
                for name, mean in (("a", 900), ("b", 900 + gap))
            }
            for _ in range(2)
        ]
        drawn = list(grids(*games)[0].values())
        ranks = METHODS[ranking].judge(drawn, [np.ones((1, 5))] * 2).ranks[0]
        parted.append(statistics.rank_intervals(drawn, ranks, METHODS[ranking])[0] != (1, 2))
    print(f"{ranking}, gap {gap}: parted in {np.mean(parted):.3f}")
    assert least <= np.mean(parted) <= most
