"""Leagues and competitions of two-player games, from their files to their tables."""

import csv
import re
import tomllib
from collections import Counter, defaultdict

import pytest
from scipy.stats import binomtest
from tests.hosting import Cup, InProcess, agent
from tests.postgres import on_both_databases
from tests.reference import CORPUS, needs_reference
from tests.support import CORRIDOR, DUEL, RACE, fairtick, fairtick_json, write_agent, write_league

from fairtick_server.errors import InvalidError
from fairtick_server.leagues.estimate import estimate
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runner import Runner
from fairtick_server.leagues.runs import active_runs, find_run, get_run
from fairtick_server.matches.store import store_attempts, unplayed_matches
from fairtick_server.playing.play import play_match
from fairtick_server.rankings.leaderboard import leaderboard_of
from fairtick_server.storage.database import open_database


def played(folder, **keys):
    """The leaderboard of a league, and the specifications of its matches."""
    database, executor = open_database(), InProcess()
    plan = plan_file(write_league(folder, **{"games": [DUEL], "seed": 1} | keys))
    run_id = launch(database, plan)
    runner = Runner(database, executor)
    while runner.advance(active_runs(database)):
        pass
    assert plan.matches == len(executor.played)
    return leaderboard_of(database, get_run(database, run_id)), executor.played


def copies(name, count):
    return [{"name": f"{name} {number}", "agent": name} for number in range(count)]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"agents": ["idle"]}, "agents: two-player games need two entrants"),
        ({"ranking": "hypervolume"}, 'has two. Leave it out for "head-to-head"'),
        ({"games": [CORRIDOR], "ranking": "head-to-head"}, "ranking: it needs two players"),
        ({"games": [CORRIDOR], "opponents": 4}, "opponents: this key is for two-player games"),
        ({"opponents": 1}, 'opponents: write "all", or a whole number from 2'),
        ({"weights": [[1.0, 1.0]]}, "weights: in a two-player game"),
        ({"games": ["duel/*", CORRIDOR]}, 'write: exclude = ["corridor"]'),
        ({"games": ["arcade/c*", RACE]}, 'write: exclude = ["race"]'),
        ({"exclude": ["duel/lantern"]}, "The nearest is 'duel/lanterns'"),
        ({"exclude": ["duel/*"]}, "exclude: it leaves no game"),
    ],
)
def test_a_mistake_is_named(tmp_path, keys, message):
    with pytest.raises(InvalidError, match=re.escape(message)):
        plan_file(write_league(tmp_path, **{"games": [DUEL]} | keys))


@needs_reference
def test_the_corpus_is_refused_with_the_line_that_mends_it(tmp_path):
    keys = {"games": [f"{CORPUS}/2player/*"], "levels": [0]}
    with pytest.raises(InvalidError, match="hides sprites from only one player") as refusal:
        plan_file(write_league(tmp_path, **keys, exclude=["tron"]))
    line = tomllib.loads(str(refusal.value).partition("write: ")[2])
    assert line["exclude"] == ["tron", "hunger-games", "prisoners-dilemma", "rockpaperscissors"]
    kinds = {
        at.game: at.cooperative for at in plan_file(write_league(tmp_path, **keys, **line)).levels
    }
    assert len(kinds) == 56
    # In the last two both may win, but so may one alone.
    assert [kinds[each] for each in ("sokoban", "aliens", "klax", "drowning")] == [1, 1, 0, 0]


@on_both_databases
@pytest.mark.parametrize(("opponents", "each"), [("all", 6), (4, 4)])
def test_every_pair_plays_both_ways_on_the_same_keys(tmp_path, opponents, each):
    board, specs = played(tmp_path, agents=copies("random", 7), levels=[0, 1], opponents=opponents)
    keys = defaultdict(set)
    for spec in specs:
        keys[tuple(agent.name for agent in spec.agents)].add(spec.key)
    assert all(len(both) == 2 and both == keys[lineup[::-1]] for lineup, both in keys.items())
    assert set(Counter(first for first, _ in keys).values()) == {each}
    assert {row.matches for row in board.standings} == {4 * each}
    assert len(board.cross_table) == 7 * each / 2


def test_the_estimate_allows_each_seat_a_core(tmp_path):
    league = write_league(tmp_path, games=[DUEL], agents=copies("idle", 150), clock="standard")
    guess = estimate(open_database(), plan_file(league), workers=8)
    assert (guess.matches, guess.workers) == (150 * 24 * 5, 4)


def test_mcts_rates_clear_of_random(tmp_path):
    board, _ = played(tmp_path, agents=["random", "mcts"], repeats=2, max_ticks=2000)
    first, second = board.standings
    assert (first.agent, first.tied_with) == ("mcts", [])
    assert first.rating_interval[0] > second.rating_interval[1]


def test_an_agent_against_itself_shows_no_seat_bias(tmp_path):
    board, _ = played(tmp_path, agents=copies("mcts", 2), repeats=16, max_ticks=2000)
    # Equal agents play the same match both ways round, so only half are distinct.
    first, second = (wins // 2 for wins in board.games[0].wins_by_seat)
    assert first + second >= 70
    assert binomtest(first, first + second).pvalue > 0.05
    assert [row.rating for row in board.standings] == [1500, 1500]


def test_a_league_is_played_over_http_reported_and_verified(tmp_path):
    quitter = write_agent(tmp_path, "quitter", "return 'RIGHT' if state.tick < 2 else sys.exit(3)")
    righty = write_agent(tmp_path, "righty", "return 'RIGHT'")
    keys = {"games": [DUEL, RACE], "levels": [0], "max_ticks": 8, "stall_share": 1.0}
    league = write_league(tmp_path, agents=[quitter, righty], clock="standard", **keys)
    first, second = fairtick_json("league", "run", league)["standings"]
    assert (first["agent"], first["matches"], first["wins"]) == ("righty", 2, 2)
    assert (first["cooperation"], second["cooperation"], second["forfeits"]) == (None, 0, 4)
    assert "4 verified, 0 failed" in fairtick("replay", "verify", "spring").stdout
    assert re.search(r"righty +2-0-0", fairtick("leaderboard", "spring").stdout.split("Cross")[1])

    fairtick("league", "report", "spring", "--out", tmp_path)
    [pair] = csv.DictReader((tmp_path / "cross-table.csv").open())
    assert (pair["first"], pair["second"], pair["record_won"]) == ("righty", "quitter", "2")
    assert "ratings.png" in (tmp_path / "report.md").read_text()


@on_both_databases
def test_a_competition_runs_from_checks_to_grades(tmp_path):
    ladder = {"games": [DUEL], "agents": copies("idle", 4), "opponents": 2}
    cup = Cup(tmp_path, ladder=ladder, final={"games": ["duel/sandbar", RACE], "agents": ["idle"]})
    one_sided = agent().replace(b"print('at', state.tick)", b"print(1 / (1 - state.seat))")
    report = cup.submit("di", one_sided)
    assert report["status"] == "rejected"
    assert "ZeroDivisionError" in report["log"]

    assert [cup.submit(who)["status"] for who in ("ada", "cy", "bo")] == ["ready"] * 3
    board = cup.ask("GET", "leagues/cup-ladder/leaderboard", None)
    opponents = Counter(pair[end] for pair in board["cross_table"] for end in ("first", "second"))
    assert {row["agent"]: row["matches"] / 2 for row in board["standings"]} == opponents
    assert {name for name in opponents if "#" in name} == {"blue #3", "red #4"}
    assert min(opponents.values()) == 2
    assert ("red #2", "red #4") not in {
        tuple(each.name for each in spec.agents) for spec in cup.executor.played
    }

    cup.close("final")
    cup.catch_up()
    final = cup.ask("GET", "leagues/cup-final/leaderboard", None)
    assert (final["games"], len(final["cross_table"])) == ([], 3)
    grades = {each["team"]: each for each in cup.ask("GET", "competitions/cup/grades")}
    assert (grades["red"]["matches"], grades["red"]["cooperation"]) == (8, 0.5)
    assert grades["red"]["rating"] == pytest.approx(grades["blue"]["rating"])


@on_both_databases
def test_a_replaced_entrys_unplayed_matches_lapse_until_it_is_entered_again(tmp_path):
    ladder = {"games": [DUEL], "agents": copies("idle", 2)}
    cup = Cup(tmp_path, ladder=ladder, final={"games": [DUEL]})
    cup.catch_up()
    cup.ask("POST", "leagues/cup-ladder/pause")
    old, run_id = cup.submit("ada")["id"], find_run(cup.database, "cup-ladder").id
    under_way = unplayed_matches(cup.database, run_id)[0]
    cup.submit("ada")

    def state():
        cup.executor.played.clear()
        cup.ask("POST", "leagues/cup-ladder/resume")
        cup.catch_up()
        run = get_run(cup.database, run_id)
        seated = Counter(each.name for spec in cup.executor.played for each in spec.agents)
        return run.status, run.played, run.planned, seated["red #1"], seated["red #2"]

    record = cup.executor.submit(play_match, cup.executor.played[-1]).result()
    store_attempts(cup.database, run_id, {under_way.id: record})
    assert state() == ("finished", 7, 7, 0, 4)
    again = {"matches": [under_way.id], "reason": "A doubt."}
    cup.ask("POST", "leagues/cup-ladder/rematches", json=again)
    assert state() == ("finished", 6, 6, 0, 0)
    cup.request("POST", f"submissions/{old}/enter", "ada").raise_for_status()
    assert state() == ("finished", 10, 10, 4, 0)


def test_a_check_keeps_clear_of_hidden_and_excluded_games(tmp_path):
    phase = {"games": ["duel/*"], "exclude": ["duel/a*"]}
    cup = Cup(tmp_path, ladder=phase, final=phase)
    cup.submit("ada")
    cup.apply(ladder=phase | {"hidden": True}, final=phase)
    cup.submit("cy")
    checks = [spec for spec in cup.executor.played if spec.agents[0] == spec.agents[1]]
    assert [spec.level.game for spec in checks] == ["duel/bakery", DUEL]
