"""Real commands, in processes that lack what macOS or Windows lacks. See sitecustomize.py."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from tests.support import (
    CORRIDOR,
    DUEL,
    PATIENCE,
    ROOT,
    fairtick,
    fairtick_json,
    is_running,
    serving,
    started,
    wait_until,
    write_agent,
    write_league,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="pretends to be another system")

TIMED = {"clock": "standard", "stall_share": 1, "join_seconds": 600}
ONCE = {"levels": [0], "repeats": 1}
NOTE_PROCESSES = """
child = subprocess.Popen(["sleep", "900"])
with open(__file__ + ".processes", "a") as file:
    print(os.getpid(), child.pid, file=file)
"""


@pytest.fixture(autouse=True)
def system(request, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.setenv("PRETEND_SYSTEM", getattr(request, "param", "windows"))


def wait_until_gone(agent: str) -> None:
    process_ids = Path(f"{agent}.processes").read_text().split()
    assert process_ids
    wait_until(lambda: not any(is_running(int(each)) for each in process_ids))


def test_a_timed_league_is_played_ranked_and_served(tmp_path, home):
    winner = write_agent(tmp_path, "winner", "return 'RIGHT'")
    act = f"{NOTE_PROCESSES}print('au revoir, café'); sys.exit(3)"
    quitter = write_agent(tmp_path, "quitter", act, top="import subprocess")
    command = f"cmd:{sys.executable} {ROOT / 'examples/bare_client.py'}"
    league = write_league(tmp_path, agents=[winner, quitter, command], **ONCE, **TIMED)
    standings = fairtick_json("league", "run", league, "--workers", 1)["standings"]
    assert standings[-1]["agent"] == "quitter"
    assert {row["agent"]: row["wins"] for row in standings}["winner"] == 1
    wait_until_gone(quitter)

    with serving(home) as server, httpx.Client(base_url=server.url, timeout=PATIENCE) as client:
        assert "winner" in client.get("/leagues/spring").raise_for_status().text
        pages = [client.get(f"/matches/{each}").raise_for_status().text for each in (1, 2, 3)]
        assert sum("exited with code 3" in page for page in pages) == 1
    assert "au revoir, café" in fairtick("replay", "log", 2).stdout


@pytest.mark.parametrize("keys", [TIMED, {}], ids=["timed", "counted"])
def test_a_league_of_two_seats(tmp_path, keys):
    league = write_league(tmp_path, games=[DUEL], max_ticks=5, **ONCE, **keys)
    standings = fairtick_json("league", "run", league, "--workers", 1)["standings"]
    assert [row["matches"] for row in standings] == [2, 2]
    assert [row["forfeits"] for row in standings] == [0, 0]


@pytest.mark.parametrize("system", ["macos", "windows"], indirect=True)
def test_nothing_outlives_a_league_that_is_killed(tmp_path):
    # It hangs before it joins, where the referee is patient.
    agent = write_agent(
        tmp_path, "hang", "pass", f"import subprocess{NOTE_PROCESSES}time.sleep(900)"
    )
    league = write_league(tmp_path, agents=[agent], **TIMED)
    noted = Path(f"{agent}.processes")
    with started("league", "run", league, "--workers", 1) as runner:
        wait_until(lambda: runner.poll() is not None or (noted.exists() and noted.read_text()))
        assert runner.poll() is None, runner.stderr.read()
    wait_until_gone(agent)


@pytest.mark.parametrize("system", ["macos"], indirect=True)
def test_a_command_ends_as_its_program_did():
    match = fairtick_json("play", "cmd:sh -c 'kill -9 $$'", CORRIDOR)
    assert (match["endings"], match["exit_codes"]) == (["crashed"], [-9])


def test_a_hang_under_a_counted_budget_needs_no_timer_signal(tmp_path):
    agent = write_agent(tmp_path, "hang", "while True: pass")
    program = f"""
from tests.support import CountedClock, play
replay, _ = play({agent!r}, clock=CountedClock(unit="calls", count=1), join_seconds=0.2)
print(replay.seats[0].reason)
"""
    command = [sys.executable, "-c", program]
    assert subprocess.check_output(command, cwd=ROOT, timeout=PATIENCE) == b"never answered\n"


def test_containers_are_said_to_need_linux():
    assert "only on Linux" in fairtick("play", "image:mine", CORRIDOR, code=1).stderr
