import csv
import json
import signal
from pathlib import Path

import pytest
from tests.support import (
    ROOT,
    fairtick,
    fairtick_json,
    is_running,
    started,
    wait_until,
    write_agent,
    write_league,
)

from fairtick.replay import Replay
from fairtick_server.leagues.runs import find_run, latest_runs
from fairtick_server.storage.database import open_database


def standings(league, *options):
    return {
        row["agent"]: row for row in fairtick_json("league", "run", league, *options)["standings"]
    }


def test_a_real_time_league_goes_on_past_agents_that_fail(tmp_path):
    agents = [
        write_agent(tmp_path, "good", "print('hello'); return 'RIGHT'"),
        write_agent(tmp_path, "hangs", "time.sleep(600)"),
        write_agent(tmp_path, "exits", "os._exit(0)"),
        write_agent(tmp_path, "rubbish", "return object()"),
        "idle",
    ]
    league = write_league(tmp_path, agents=agents, levels=[0], clock="standard", max_ticks=50)
    rows = standings(league)
    assert [(name, row["rank"], row["wins"], row["forfeits"]) for name, row in rows.items()] == [
        ("good", 1, 1, 0),
        ("idle", 2, 0, 0),
        ("exits", 3, 0, 1),
        ("hangs", 3, 0, 1),
        ("rubbish", 3, 0, 1),
    ]
    assert fairtick_json("replay", "verify", league) == {"verified": 5, "failed": []}
    assert "crashed: exited with code 0" in fairtick("league", "matches", "spring").stdout
    assert "hello" in fairtick("replay", "log", 1).stdout


def test_counted_results_are_the_same_bit_for_bit_and_can_be_repeated(tmp_path):
    # It remembers between moves and uses global generators and hashes: none may cross matches.
    act = """
        SEEN.append(0)
        return state.actions[(len(SEEN) + random.randrange(2) + dice(2) + hash("x")) % 4]
    """
    top = "from numpy.random import randint as dice\nSEEN = []"
    agents = ["random", "mcts", write_agent(tmp_path, "moody", act, top)]

    def replays(folder, workers, **keys):
        league = write_league(tmp_path, agents=agents, repeats=3, **keys)
        fairtick("league", "run", league, "--workers", workers)
        files = fairtick_json("replay", "save", "spring", "--out", tmp_path / folder)["files"]
        return [Path(file).read_bytes() for file in files]

    first = replays("first", workers=1)
    assert replays("again", workers=3, seed=find_run(open_database(), "spring").seed) == first
    keys = [Replay.from_bytes(each).key for each in first]
    assert (len(keys), len(set(keys)), len(set(keys[:3]))) == (18, 6, 1)


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, "paused"), (signal.SIGKILL, "running")]
)
def test_an_interrupted_league_plays_only_what_is_missing(tmp_path, stop, status):
    starts, gate = tmp_path / "starts", tmp_path / "gate"
    starts.touch()
    top = f"""
with open({str(starts)!r}, "a") as file:
    print(os.getpid(), file=file)
while len(open({str(starts)!r}).readlines()) > 2 and not os.path.exists({str(gate)!r}):
    time.sleep(0.02)
"""
    agents = [write_agent(tmp_path, "gated", "return 'RIGHT'", top)]
    league = write_league(tmp_path, agents=agents, repeats=2, clock="standard", join_seconds=600)
    database = open_database()
    with started("league", "run", league, "--workers", 1) as process:
        wait_until(lambda: len(starts.read_text().split()) == 3)
        wait_until(lambda: latest_runs(database)[0].played == 2)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    wait_until(lambda: not is_running(int(starts.read_text().split()[-1])))
    assert latest_runs(database)[0].status == status

    gate.touch()
    row = standings(league, "--workers", 1)["gated"]
    assert (row["matches"], row["forfeits"], len(starts.read_text().split())) == (4, 0, 5)
    assert fairtick_json("league", "list")[0]["run"] == 1


@pytest.mark.parametrize("way_out", ["os._exit(1)", "os.abort()", "raise KeyboardInterrupt"])
def test_an_agent_that_takes_down_its_counted_match_forfeits_it(tmp_path, way_out):
    agents = [write_agent(tmp_path, "quitter", way_out), "idle"]
    board = fairtick_json("league", "run", write_league(tmp_path, agents=agents, levels=[0]))
    rows = [(row["agent"], row["matches"], row["forfeits"]) for row in board["standings"]]
    assert rows == [("idle", 1, 0), ("quitter", 1, 1)]
    fairtick("replay", "verify", "spring")


def test_a_match_whose_worker_keeps_being_killed_leaves_the_league_incomplete(tmp_path):
    agents = [write_agent(tmp_path, "fatal", "os.kill(os.getpid(), 9)"), "idle"]
    done = fairtick("league", "run", write_league(tmp_path, agents=agents, levels=[0]), code=1)
    assert done.stderr.count("The worker died with exit code -9") == 3
    assert "incomplete: 1 of 2 matches" in done.stdout


def test_a_mistake_stops_the_league_before_anything_is_stored(tmp_path):
    done = fairtick("league", "run", write_league(tmp_path, agents=["idle", "mtcs"]), code=1)
    assert "league.toml:2: agents[1]: unknown agent 'mtcs'. The nearest is 'mcts'." in done.stderr
    assert fairtick_json("league", "list") == []


def test_a_report_keeps_names_as_text(tmp_path):
    names = ["=1+1", r"[bold]a|b_c & $\x$"]
    agents = [{"name": name, "agent": "idle"} for name in names]
    assert names[1] in fairtick("league", "run", write_league(tmp_path, agents=agents)).stdout
    fairtick("league", "report", "spring", cwd=tmp_path)

    report = tmp_path / "spring-report"
    with (report / "standings.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["agent"], row["win_rate_low"]) for row in rows] == [
        ("'=1+1", "0.0"),
        (names[1], "0.0"),
    ]
    assert len((report / "matches.csv").read_text().splitlines()) == 1 + 4
    assert r"\[bold\]a\|b\_c \& \$\\x\$" in (report / "report.md").read_text()
    latex = r"{[}bold{]}a\textbar{}b\_c \& \$\textbackslash{}x\$"
    assert latex in (report / "standings.tex").read_text()
    assert (report / "wins.png").read_bytes().startswith(b"\x89PNG")
    assert (report / "ranks.pdf").read_bytes().startswith(b"%PDF")
    run = json.loads((report / "run.json").read_text())
    assert set(run["levels"][0]["files"]) == {"corridor.txt", "corridor_lvl0.txt"}
    assert run["environments"][0]["versions"]["numba"]


def test_the_documented_search_beats_random(tmp_path):
    example = ROOT / "examples/flat_search.py"
    assert len(example.read_text().splitlines()) < 40
    keys = {"games": ["arcade/*"], "max_ticks": 200, "seed": 1, "clock": {"calls": 200}}
    league = write_league(tmp_path, agents=["random", str(example)], **keys)
    best, _ = standings(league).values()
    assert (best["agent"], best["tied_with"], best["forfeits"]) == ("flat_search", [], 0)


@pytest.mark.parametrize(
    ("example", "page"),
    [("flat_search.py", "writing-agents.md"), ("bare_client.py", "protocol.md")],
)
def test_the_docs_show_the_examples_that_are_tested(example, page):
    assert (ROOT / "examples" / example).read_text() in (ROOT / "docs" / page).read_text()
