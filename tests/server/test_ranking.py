import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.grids import Result, grids_of

from fairtick_server.rankings.gvgai import places
from fairtick_server.rankings.methods import METHODS
from fairtick_server.rankings.standings import rank as rank_grids


def result(agent, won=False, score=0, ticks=10, game="g", repeat=0, forfeited=False):
    return Result(game, 0, repeat, agent, won, score, ticks, forfeited, late_moves=0)


def rank(results, games, agents):
    agents = sorted(agents)
    return rank_grids(grids_of(results, dict.fromkeys(games, ()), agents), agents, METHODS["gvgai"])


def ranked(results):
    games = sorted({each.game for each in results})
    return rank(results, games, list({each.agent for each in results}))


def table(results):
    return [(row.rank, row.agent, row.points) for row in ranked(results).standings]


def test_a_game_is_ordered_by_wins_then_score_then_fewest_ticks():
    results = [
        result("rich", score=99),
        result("slow", won=True, score=1, ticks=20),
        result("quick", won=True, score=1, ticks=10),
        result("best", won=True, score=2, ticks=30),
    ]
    assert table(results) == [(1, "best", 25), (2, "quick", 18), (3, "slow", 15), (4, "rich", 12)]


def test_level_entrants_share_points_and_the_next_places_are_skipped():
    scores = [12, 11, 10, 9, 8, 8, 8, 5, 4, 3, 2, 1]
    points = [row[2] for row in table([result(f"a{i}", score=s) for i, s in enumerate(scores)])]
    assert points == [25, 18, 15, 12, 10, 10, 10, 4, 2, 1, 0, 0]


def test_equal_points_go_to_the_entrant_with_more_first_places():
    # A first and a sixth place are worth a second and a third.
    orders = {"g": "zacdef", "h": "cdaefz"}
    results = [
        result(agent, score=-place, game=game)
        for game, order in orders.items()
        for place, agent in enumerate(order)
    ]
    assert table(results)[1:3] == [(2, "z", 33), (3, "a", 33)]


@pytest.mark.parametrize("worst_finished", [0, -5000])
def test_quitting_never_pays(worst_finished):
    results = [
        result("stayed", score=worst_finished, ticks=500),
        result("quit early", score=50, ticks=1, forfeited=True),
        result("quit late", score=0, ticks=400, forfeited=True),
    ]
    assert [row[:2] for row in table(results)] == [
        (1, "stayed"),
        (2, "quit early"),
        (2, "quit late"),
    ]


def test_an_entrant_with_no_result_yet_has_no_points():
    ranking = rank([result("played", score=-3)], ["g", "unplayed"], ["waiting", "played"])
    assert [(row.agent, row.points) for row in ranking.standings] == [
        ("played", 25),
        ("waiting", 0),
    ]
    assert ranking.standings[1].win_rate is None
    assert rank([], ["g"], ["a"]).standings[0].matches == 0


@settings(deadline=None, max_examples=30)
@given(st.lists(st.sampled_from([0.1, 0.2, 0.3, 1e9]), min_size=36, max_size=36), st.randoms())
def test_nothing_depends_on_the_order_of_results(scores, shuffler: random.Random):
    cells = [(agent, game, repeat) for agent in "abc" for game in "gh" for repeat in range(6)]
    results = [
        result(agent, score > 0.2, score, game=game, repeat=repeat)
        for (agent, game, repeat), score in zip(cells, scores, strict=True)
    ]
    assert ranked(shuffler.sample(results, len(results)))[:3] == ranked(results)[:3]


def test_pairing_separates_what_the_spread_of_scores_would_hide():
    results = [
        result(agent, score=100 * repeat + edge, repeat=repeat)
        for agent, edge in [("better", 1), ("twin", 0), ("other twin", 0)]
        for repeat in range(10)
    ]
    ranking = ranked(results)
    assert [row.tied_with for row in ranking.standings] == [[], ["twin"], ["other twin"]]
    assert [row.rank_interval for row in ranking.standings] == [(1, 1), (2, 3), (2, 3)]
    clear = ranking.comparisons[0].results
    assert (clear.first, clear.second, clear.p_value) == (10, 0, pytest.approx(3 * 2 / 2**10))


def test_a_handful_of_plays_claims_nothing():
    standings = ranked([result("a", won=True), result("b")]).standings
    assert [(row.rank_interval, row.tied_with) for row in standings] == [
        ((1, 2), ["b"]),
        ((1, 2), ["a"]),
    ]


@pytest.mark.parametrize("criteria", [1, 3, 40])
def test_places_count_those_ahead_however_many_criteria_there_are(criteria):
    # Mostly level, so that the last criteria decide too.
    values = np.random.default_rng(0).random((criteria, 5, 30)) < 1.5 / (criteria + 2)
    samples = values.transpose(1, 2, 0).tolist()
    expected = [[1 + sum(rival > own for rival in field) for own in field] for field in samples]
    assert places(list(values.astype(float))).tolist() == expected
