"""Pages and leaderboards of runs whose results are made up, so that they can be many."""

import random
from itertools import combinations, product

import numpy as np
import pytest
from sqlalchemy import update
from tests.grids import Result, grids_of
from tests.hosting import Cup
from tests.postgres import on_both_databases
from tests.site.support import Page, Visitor
from tests.support import serving, wait_until, write_league

from fairtick.replay import SeatResult
from fairtick.results import Leaderboard
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import conclude, get_run, revise
from fairtick_server.matches.pages import all_matches
from fairtick_server.matches.queries import get_match
from fairtick_server.matches.rematches import RematchRequest, play_again
from fairtick_server.matches.store import store_attempts, unplayed_matches
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.rankings import statistics
from fairtick_server.rankings.cache import Cache
from fairtick_server.rankings.leaderboard import every_comparison, leaderboard_of
from fairtick_server.rankings.methods import METHODS
from fairtick_server.rankings.standings import rank
from fairtick_server.storage import tables

GAMES = ["arcade/floe", "arcade/warren"]


class League:
    def __init__(self, folder, entrants, **keys):
        self.cup = Cup(folder)
        self.database = self.cup.database
        self.agents = [f"a{number:03}" for number in range(entrants)]
        agents = [{"name": name, "agent": "idle"} for name in reversed(self.agents)]
        league = write_league(folder, agents=agents, games=GAMES, levels=[0, 1], **keys)
        self.id = launch(self.database, plan_file(league))
        self.chance = random.Random(0)

    @property
    def run(self):
        return get_run(self.database, self.id)

    def play(self, count):
        """In no order. Returns the matches' ids."""
        chosen = self.chance.sample(unplayed_matches(self.database, self.id), count)
        store_attempts(self.database, self.id, {match.id: self.record() for match in chosen})
        return sorted(match.id for match in chosen)

    def record(self):
        seat = SeatResult(
            agent="",
            outcome=self.chance.choice(["win", "loss", None]),
            score=self.chance.randrange(9) / 2,
            ending=self.chance.choice(["finished"] * 5 + ["crashed", "disqualified"]),
            late_moves=self.chance.randrange(3),
        )
        return MatchRecord(self.chance.randrange(20), [0], [seat], [""], b"")

    def ask(self, path, **query):
        return self.cup.ask("GET", f"leagues/spring/{path}", None, params=query)


def facts(match):
    [seat] = match.seats
    return {"game": match.game, "level": match.level} | seat.model_dump()


@on_both_databases
def test_every_combination_of_filters_pages_through_just_the_matches_that_pass(tmp_path):
    league = League(tmp_path, 3, repeats=12)
    every = [get_match(league.database, each) for each in league.play(130)]
    filters = {"agent": "a001", "game": GAMES[1], "level": 0, "outcome": "win"}
    filters["ending"] = "finished"
    for names in (each for size in range(6) for each in combinations(filters, size)):
        wanted = {name: filters[name] for name in names}
        found, page = [], {"next": 0}
        while page["next"] is not None:
            page = league.ask("matches", **wanted, after=page["next"], limit=17)
            found += [match["id"] for match in page["matches"]]
        assert found == [each.id for each in every if wanted.items() <= facts(each).items()] != []
    assert league.ask("matches", level=9) == {"matches": [], "next": None}
    for unknown in ({"agent": "A001"}, {"game": "floe"}, {"agent": "a001", "game": "floe"}):
        assert league.ask("matches", **unknown) == {"matches": [], "next": None}
    visitor = Visitor(league.cup.app)
    for name, slip, nearest in (("agent", "A001", "a001"), ("game", "floe", "arcade/floe")):
        refusal = visitor.get("/leagues/spring/matches", **{name: slip})
        assert f"The nearest is {nearest!r}" in Page(refusal.text).text


@on_both_databases
def test_a_small_runs_leaderboard_always_has_every_result(tmp_path):
    league = League(tmp_path, 4, repeats=5)
    for count in (0, 70, 10):
        league.play(count)
        results = [
            Result(
                *(match.game, match.level, match.repeat, seat.agent, seat.outcome == "win"),
                *(seat.score, match.ticks, seat.ending != "finished", seat.late_moves),
            )
            for match in all_matches(league.database, league.id)
            for seat in match.seats
        ]
        grids = grids_of(results, dict.fromkeys(GAMES, ()), league.agents)
        board = Leaderboard(**league.ask("leaderboard"))
        assert board == leaderboard_of(league.database, league.run)
        expected = rank(grids, league.agents, METHODS["gvgai"])
        assert (board.standings, board.games, board.comparisons) == expected[:3]


@on_both_databases
def test_a_large_runs_leaderboard_lags_only_while_it_is_played_and_says_so(tmp_path):
    league = League(tmp_path, 3, repeats=170)

    def shown():
        board = league.ask("leaderboard")
        assert sum(row["matches"] for row in board["standings"]) == board["played"]
        return board["played"]

    league.play(10)
    assert shown() == 10
    league.play(10)
    assert shown() == 10
    wait_until(lambda: shown() == 20)
    league.play(10)
    league.cup.ask("POST", "leagues/spring/pause")
    assert shown() == 30
    league.cup.ask("POST", "leagues/spring/resume")
    league.play(2010)
    assert shown() == 2040


def finished_league(folder):
    league = League(folder, 3, repeats=170)
    league.play(2040)
    conclude(league.database, league.id, league.run.revision)
    return league


def test_an_ended_run_is_ranked_again_only_if_it_changes_or_its_file_is_damaged(tmp_path, home):
    league = finished_league(tmp_path)

    def wins_in_a_new_process():
        board = Cache().get(league.database, league.run).leaderboard(league.run)
        return sum(row.wins for row in board.standings)

    def set_outcomes(outcome):
        with league.database.begin() as connection:  # behind the run's back
            connection.execute(update(tables.result_seats).values(outcome=outcome))

    wins = wins_in_a_new_process()
    set_outcomes("win")
    assert wins_in_a_new_process() == wins < 2040
    [file] = (home / "leaderboards").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert wins_in_a_new_process() == 2040

    play_again(league.database, league.run, RematchRequest(matches=[1], reason="noise"), "admin")
    league.play(1)
    conclude(league.database, league.id, league.run.revision)
    set_outcomes("loss")
    assert wins_in_a_new_process() == 0


def test_a_new_server_ranks_its_latest_league_unasked(tmp_path, home):
    league = finished_league(tmp_path)
    with serving(home):
        wait_until((home / "leaderboards" / str(league.id)).exists)


def test_an_entry_that_a_lagging_board_still_lists_can_be_compared(tmp_path):
    league = League(tmp_path, 3, repeats=170)
    league.play(100)
    visitor, pair = Visitor(league.cup.app), {"first": "a000", "second": "a001"}
    before = visitor.read("/leagues/spring/compare", **pair).tables
    with league.database.begin() as connection:
        connection.execute(update(tables.entrants).filter_by(name="a001").values(ranked=False))
        revise(connection, league.id)
    assert visitor.read("/leagues/spring/compare", **pair).tables == before


@pytest.mark.parametrize(("entrants", "listed"), [(200, 19_900), (201, 200)])
def test_a_large_field_lists_neighbours_and_every_pair_can_be_had(tmp_path, entrants, listed):
    league = League(tmp_path, entrants)
    league.play(700)
    board = leaderboard_of(league.database, league.run)
    every = list(every_comparison(league.database, league.run))
    assert (len(board.comparisons), len(every)) == (listed, entrants * (entrants - 1) // 2)
    assert league.ask("leaderboard")["only_neighbours_compared"] == (listed < len(every))
    assert league.ask("comparisons") == every
    last, before = board.standings[-1].agent, board.standings[-2].agent
    assert (board.comparisons[-1].first, board.comparisons[-1].second) == (before, last)
    own = [pair for pair in every if "a007" in (pair["first"], pair["second"])]
    assert league.ask("comparisons", agent="a007") == own
    assert league.ask("comparisons", agent="nobody")["code"] == "not_found"


def test_counts_of_pairs_hold_over_many_plays():
    scores = {"a": 2, "b": 1}
    results = [
        Result("g", 0, repeat, agent, False, scores[agent], 1, False, 0)
        for agent, repeat in product("ab", range(600))
    ]
    [grid] = grids_of(results[:-1], {"g": ()}, ["a", "b"]).values()
    assert np.array_equal(statistics.paired_counts([grid], METHODS["gvgai"])[2], [[0, 599], [0, 0]])
