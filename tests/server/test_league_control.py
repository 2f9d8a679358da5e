import pytest
from tests.hosting import Cup
from tests.postgres import on_both_databases
from tests.support import fairtick, fairtick_json, write_league

from fairtick.replay import Replay
from fairtick_server.leagues.runner import Runner
from fairtick_server.leagues.runs import active_runs

LEAGUE = 'name = "spring"\nagents = ["idle", "random"]\ngames = ["arcade/floe"]\nmax_ticks = 10\n'

pytestmark = on_both_databases


@pytest.fixture
def cup(tmp_path):
    cup = Cup(tmp_path)
    cup.ask("POST", "leagues", content=LEAGUE)
    return cup


def progress(cup):
    run = cup.ask("GET", "leagues/spring")
    return run["run"], run["status"], run["played"]


def test_a_pause_keeps_the_match_under_way_and_resuming_plays_the_rest(cup, monkeypatch):
    # With no time to wait, a step only hands a match out.
    monkeypatch.setattr("fairtick_server.leagues.runner.POLL_SECONDS", 0)
    runner = Runner(cup.database, cup.executor)
    runner.advance(active_runs(cup.database))
    monkeypatch.setattr("fairtick_server.leagues.runner.POLL_SECONDS", 0.2)
    cup.ask("POST", "leagues/spring/pause")
    while runner.advance(active_runs(cup.database)):
        pass
    assert progress(cup) == (1, "paused", 1)
    cup.ask("POST", "leagues/spring/resume")
    cup.play()
    assert (progress(cup), len(cup.executor.played)) == ((1, "finished", 10), 10)
    assert "is finished" in cup.ask("POST", "leagues/spring/pause")["message"]


def test_a_cancelled_run_stays_so_and_its_file_starts_a_new_one(cup):
    cup.ask("POST", "leagues/spring/cancel")
    cup.play()
    assert cup.ask("POST", "leagues/spring/resume")["code"] == "conflict"
    assert progress(cup) == (1, "cancelled", 0)
    cup.ask("POST", "leagues", content=LEAGUE)
    assert progress(cup) == (2, "queued", 0)


def test_a_match_is_played_again_and_its_old_result_is_kept_with_who_and_why(cup):
    cup.play()
    tutor = cup.ask("POST", "admins", json={"name": "tutor"})["token"]
    old = cup.ask("GET", "matches/3")
    before = cup.ask("GET", "leagues/spring/leaderboard")["standings"]
    for matches, reason, code in [([3, 99], "noise", "not_found"), ([3], " ", "invalid")]:
        wanted = {"matches": matches, "reason": reason}
        assert cup.ask("POST", "leagues/spring/rematches", json=wanted)["code"] == code
    assert progress(cup) == (1, "finished", 10)

    cup.ask("POST", "leagues/spring/rematches", tutor, json={"matches": [3], "reason": "noise"})
    assert progress(cup) == (1, "queued", 9)
    real_submit = cup.executor.submit

    def forfeiting(play, spec):
        future = real_submit(play, spec)
        future.result().seats[0].ending = "crashed"
        return future

    cup.executor.submit = forfeiting
    cup.play()
    after = cup.ask("GET", "leagues/spring/leaderboard")["standings"]
    assert [sum(row["forfeits"] for row in rows) for rows in (before, after)] == [0, 1]
    [kept] = cup.ask("GET", "leagues/spring/rematches", None)
    assert (kept["result"], kept["requested_by"], kept["reason"]) == (old, "tutor", "noise")
    replay = cup.request("GET", f"matches/3/replay?attempt={kept['attempt']}", None).content
    Replay.from_bytes(replay).verify()
    assert cup.ask("GET", f"matches/4/replay?attempt={kept['attempt']}")["code"] == "not_found"


def test_an_estimate_follows_the_clock_and_learns_how_long_levels_last(tmp_path):
    cup = Cup(tmp_path)
    league = LEAGUE.replace("spring", "long").replace("floe", "hailstorm").replace("10", "500")
    fresh = cup.ask("POST", "leagues/estimate", content=league)
    assert fresh["seconds"] == fresh["longest_seconds"] == pytest.approx(10 * (2 + 500 * 0.04))
    assert cup.ask("GET", "leagues") == []
    cup.ask("POST", "leagues", content=league)
    cup.play()
    ticks = sum(each["ticks"] for each in cup.ask("GET", "leagues/long/matches")["matches"])
    assert ticks < 10 * 500
    known = cup.ask("POST", "leagues/estimate", content=league)
    assert known["seconds"] == pytest.approx(10 * 2 + ticks * 0.04)


def test_the_commands_steer_a_league_in_this_machines_data(tmp_path):
    league = write_league(tmp_path)
    launched = fairtick("league", "launch", league)
    assert "4 matches" in launched.stderr
    assert "Nothing is playing it" in launched.stderr
    assert fairtick_json("league", "pause", league)["status"] == "paused"
    assert "paused, 0/4" in fairtick("league", "watch", "spring", code=1).stdout
    fairtick("league", "run", league)
    assert fairtick_json("league", "rematch", "spring", 1, 2, "--reason", "noise")["played"] == 2
    assert fairtick("league", "rematches", "spring").stdout.count("noise") == 2
    assert fairtick_json("league", "cancel", "spring")["status"] == "cancelled"
