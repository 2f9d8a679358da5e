"""Head-to-head ratings on results drawn from known strengths. Run with -s to see the figures."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import spearmanr

from fairtick import chance
from fairtick_server.leagues.pairing import opponents_each, pair_field, top_up
from fairtick_server.leagues.plan import OPPONENTS
from fairtick_server.rankings import bradley_terry, head_to_head
from fairtick_server.rankings.duels import SeatResult, duels_of

SECRET = chance.secret_of("tests")


def names(count):
    return [f"{number:04}" for number in range(count)]


def simulate(generator, strengths, pairs, plays, *, luck="none", draws=False):
    """Rows of `SeatResult`s. Whatever the luck, i beats j with chance expit(s_i - s_j).

    A match is decided by a uniform number. With the luck of a "meeting", both its matches have the
    same. With that of a "key", each entrant has one form in all its matches of a play.
    """
    pairs = np.array(pairs, int)
    shape = (plays, len(pairs), 2)
    if luck == "key":
        form = strengths + generator.gumbel(size=(plays, len(strengths)))
        first_won = np.repeat((form[:, pairs[:, 0]] > form[:, pairs[:, 1]])[..., None], 2, axis=2)
    else:
        lead = (strengths[pairs[:, 0]] - strengths[pairs[:, 1]])[:, None]
        numbers = generator.random((*shape[:2], 1) if luck == "meeting" else shape)
        first_won = np.broadcast_to(numbers < expit(lead), shape)
    # Two numbers that disagree make a draw, which leaves the expected share as it was.
    second_won = generator.random(shape) >= expit(lead) if draws else ~first_won
    play, pair, swapped = np.indices(shape).reshape(3, -1)
    rows = np.zeros((len(play), 2, len(SeatResult._fields)))
    for side, won in enumerate((first_won, second_won)):
        cells = {"entrant": pairs[pair, side], "repeat": play, "match": np.arange(len(play))}
        for name, values in (cells | {"seat": side ^ swapped, "won": won.ravel()}).items():
            rows[:, side, SeatResult._fields.index(name)] = values
    return rows.reshape(-1, rows.shape[2])


def fit(rows, field):
    return bradley_terry.fit(duels_of(rows.tolist(), field, [False])).strengths


def board(matches, field, games=None):
    """From (game, first, second, outcomes), where an outcome is w, l, or f for a forfeit."""
    games, repeats, rows = games or {"rivals": False}, Counter(), []
    for match, (game, *lineup, outcomes) in enumerate(matches):
        repeats[game, *lineup] += 1
        rows += [
            SeatResult(game, 0, entrant, repeats[game, *lineup], match, seat, 9, *result, 0)
            for seat, (entrant, outcome) in enumerate(zip(lineup, outcomes, strict=True))
            for result in [(outcome == "w", 1, outcome == "f")]
        ]
    return head_to_head.rank(duels_of(rows, field, games.values()), "abcdef"[:field], games)


@pytest.mark.parametrize("field", [*range(10), 25, 26, 151])
@pytest.mark.parametrize("wanted", [2, 3, 24, 2000])
def test_everyone_meets_the_same_number_of_others(field, wanted):
    pairs = pair_field(names(field), wanted, SECRET)
    each = opponents_each(field, wanted)
    assert min(wanted, field - 1) <= each <= wanted + 1
    assert len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) == len(pairs)
    assert Counter(name for pair in pairs for name in pair) == Counter(names(field) * each)


def test_the_seed_alone_decides_the_pairing():
    pairs = pair_field(names(40), 6, SECRET)
    assert pair_field(names(40)[::-1], 6, SECRET) == pairs
    assert set(pair_field(names(40), 6, chance.secret_of("other"))) != set(pairs)


def ladder_of(field, wanted, secret=SECRET):
    pairs = []
    for size in range(1, field + 1):
        pairs += top_up(names(size), pairs, wanted, secret)
    return pairs


def test_on_a_ladder_everyone_has_enough_opponents_and_a_new_entry_takes_over():
    pairs = ladder_of(40, 6)
    counts = Counter(name for pair in pairs for name in pair)
    assert len({frozenset(pair) for pair in pairs}) == len(pairs)
    assert 6 == min(counts.values()) <= max(counts.values()) <= 12

    pairs = pair_field(names(40), 6, SECRET)
    rivals = {name for pair in pairs if "0000" in pair for name in pair} - {"0000"}
    kept = [pair for pair in pairs if "0000" not in pair]
    assert set(top_up(["new", *names(40)[1:]], kept, 6, SECRET)) == {("new", at) for at in rivals}


@pytest.mark.parametrize("pairing", ["league", "ladder"])
def test_the_sparse_pairing_recovers_the_order_of_150_entrants(pairing):
    generator, correlations = np.random.default_rng(1), []
    # A newcomer to a ladder also adds to its opponents' numbers, so it needs fewer.
    ladder = ladder_of(150, OPPONENTS // 2) if pairing == "ladder" else None
    for seed in range(20):
        pairs = ladder or pair_field(names(150), OPPONENTS, chance.secret_of(seed))
        strengths = generator.normal(0, 1.5, 150)
        fitted = fit(simulate(generator, strengths, pairs, plays=1), 150)
        correlations.append(spearmanr(fitted.value, strengths).statistic)
    share = len(pairs) / math.comb(150, 2)
    print(f"\n{pairing}: {share:.1%}, mean {np.mean(correlations):.3f}, {min(correlations):.3f}")
    assert share < 0.2
    assert np.mean(correlations) >= 0.95


@pytest.mark.parametrize("results", [{}, {"draws": True}, {"luck": "meeting"}, {"luck": "key"}])
@pytest.mark.parametrize(("field", "plays", "trials"), [(2, 20, 400), (6, 10, 150), (150, 5, 6)])
def test_rating_intervals_cover(field, plays, trials, results):
    generator, covered = np.random.default_rng(2), []
    pairs = pair_field(names(field), OPPONENTS, SECRET)
    for _ in range(trials):
        strengths = generator.normal(0, 1.5, field)
        strengths -= strengths.mean()
        _, low, high = fit(simulate(generator, strengths, pairs, plays, **results), field)
        covered += list((low <= strengths) & (strengths <= high))
    print(f"\n{field} entrants, {results}: {np.mean(covered):.1%}")
    assert np.mean(covered) >= 0.95
    assert results or np.mean(covered) < 0.995  # nor are they needlessly wide


@pytest.mark.parametrize("luck", ["none", "meeting"])
@pytest.mark.parametrize(("field", "trials"), [(2, 300), (6, 100), (150, 6)])
def test_with_one_key_intervals_cover_the_strengths_on_that_key(field, trials, luck):
    generator, covered = np.random.default_rng(5), []
    pairs = pair_field(names(field), OPPONENTS, SECRET)
    for _ in range(trials):
        on_this_key = generator.normal(0, 1.5, field) + generator.gumbel(size=field)
        on_this_key -= on_this_key.mean()
        _, low, high = fit(simulate(generator, on_this_key, pairs, 1, luck=luck), field)
        covered += list((low <= on_this_key) & (on_this_key <= high))
    print(f"\n{field} entrants, one key, luck {luck}: {np.mean(covered):.1%}")
    assert np.mean(covered) >= 0.95


@pytest.mark.parametrize(("plays", "least", "most"), [(1, 0.2, 0.35), (2, 0.95, 1)])
def test_it_takes_two_keys_for_intervals_to_speak_of_other_keys(plays, least, most):
    generator, covered = np.random.default_rng(6), []
    pairs = pair_field(names(150), OPPONENTS, SECRET)
    for _ in range(6):
        strengths = generator.normal(0, 1.5, 150)
        strengths -= strengths.mean()
        _, low, high = fit(simulate(generator, strengths, pairs, plays, luck="key"), 150)
        covered += list((low <= strengths) & (strengths <= high))
    print(f"\n150 entrants, {plays} keys that decide everything: {np.mean(covered):.1%}")
    assert least <= np.mean(covered) <= most


@pytest.mark.parametrize("luck", ["none", "key"])
def test_rank_and_win_rate_intervals_cover_among_close_entrants(luck):
    generator, ranks, rates = np.random.default_rng(3), [], []
    strengths, pairs = np.linspace(0.1, -0.1, 6), pair_field(names(6), OPPONENTS, SECRET)
    true_rates = (expit(strengths[:, None] - strengths).sum(axis=1) - 0.5) / 5
    for _ in range(60):
        rows = simulate(generator, strengths, pairs, 10, luck=luck).tolist()
        for row in head_to_head.rank(duels_of(rows, 6, [False]), names(6), {"g": False}).standings:
            entrant = int(row.agent)
            ranks.append(row.rank_interval[0] <= entrant + 1 <= row.rank_interval[1])
            rates.append(
                row.win_rate_interval[0] <= true_rates[entrant] <= row.win_rate_interval[1]
            )
    print(f"\nluck {luck}: ranks {np.mean(ranks):.1%}, win rates {np.mean(rates):.1%}")
    assert min(np.mean(ranks), np.mean(rates)) >= 0.95


def test_shuffling_the_results_changes_nothing():
    generator = np.random.default_rng(4)
    pairs = pair_field(names(30), 8, SECRET)
    rows = simulate(generator, generator.normal(0, 1.5, 30), pairs, 4, draws=True)
    match, score, game, repeat = map(SeatResult._fields.index, ("match", "score", "game", "repeat"))
    rows[:, score], rows[:, game] = generator.normal(size=len(rows)), rows[:, repeat] % 2
    shuffled = generator.permutation(rows)
    shuffled[:, match] = generator.permutation(len(rows))[shuffled[:, match].astype(int)]
    games = {"rivals": False, "partners": True}
    first, second = (
        head_to_head.rank(duels_of(each.tolist(), 30, games.values()), names(30), games)
        for each in (rows, shuffled)
    )
    assert first[:2] == second[:2]
    assert list(first.cross_table) == list(second.cross_table)


def test_three_wins_in_four_are_191_points_apart():
    ahead, behind = board([(0, 0, 1, "wl"), (0, 1, 0, "ww")] * 500, 2).standings
    assert ahead.rating - behind.rating == pytest.approx(400 * math.log10(3), abs=0.2)
    assert ahead.rating + behind.rating == pytest.approx(3000)
    assert ahead.points == pytest.approx(75, abs=0.1)


def test_an_unbeaten_entrant_is_finite_and_clear_of_its_rival():
    ahead, behind = board([(0, 0, 1, "wl"), (0, 1, 0, "lw")] * 5, 2).standings
    low, high = ahead.rating_interval
    assert behind.rating_interval[1] < low < ahead.rating < high < 3000
    assert (ahead.rank_interval, ahead.tied_with) == ((1, 1), [])


def test_both_winning_and_both_losing_are_draws_and_both_forfeiting_is_nothing():
    ranking = board([(0, 0, 1, "ww"), (0, 1, 0, "ll"), (0, 0, 1, "ff")], 3)
    assert [(row.rank, row.matches, row.wins, row.rating) for row in ranking.standings] == [
        (1, 3, 1, 1500),
        (1, 3, 1, 1500),
        (3, 0, 0, None),
    ]
    [pair] = ranking.cross_table
    assert dict(pair.record) == {"won": 0, "drawn": 2, "lost": 0}


def test_a_forfeit_ranks_below_a_loss():
    rows = board([(0, 0, 2, "fw"), (0, 1, 2, "lw")], 3).standings
    assert [(row.agent, row.rank) for row in rows] == [("c", 1), ("b", 2), ("a", 3)]


def test_every_partner_weighs_the_same_and_a_quitters_partner_is_left_out():
    matches = [(0, 0, 1, "ww")] * 3 + [(0, 0, 2, "ll"), (0, 1, 2, "lf")]
    rows = board(matches, 3, {"partners": True}).standings
    assert [(row.agent, row.cooperation, row.matches, row.rating) for row in rows] == [
        ("b", 1, 3, None),
        ("a", 0.5, 4, None),
        ("c", 0, 2, None),
    ]


def test_in_a_mixed_league_every_game_weighs_the_same():
    games = {"one": False, "two": False, "partners": True}
    ranking = board([(0, 0, 1, "ww"), (1, 0, 1, "ll"), (2, 0, 1, "ww")], 2, games)
    assert ranking.standings[0].points == pytest.approx((50 + 50 + 100) / 3)
    assert [table.cooperative for table in ranking.games] == [False, False, True]


def test_a_league_without_results_has_everyone_level():
    ranking = board([], 2, {"rivals": False, "partners": True})
    assert [(row.rank, row.rank_interval, row.points) for row in ranking.standings] == [
        (1, (1, 2), 0)
    ] * 2
    assert list(ranking.cross_table) == []
