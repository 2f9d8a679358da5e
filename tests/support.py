"""Small games, agents and real processes for the tests of the client, the server and the CLI."""

import json
import os
import re
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import fairtick_games
from fairtick import chance
from fairtick.protocol import CountedClock
from fairtick.replay import Replay
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.playing.play import play_match
from fairtick_server.playing.spec import Conditions, LevelSpec, MatchSpec

ROOT = Path(__file__).parent.parent
CORRIDOR = str(ROOT / "tests/fixtures/corridor.txt")
"""Level 0 is won by six steps to the right, past two coins. Two moths show its chance."""
RACE = str(ROOT / "tests/fixtures/race.txt")
"""Two players, who win together after four steps to the right."""
DUEL = "duel/lanterns"
"""Two rivals, whose sides are exactly alike."""
KEY = chance.secret_of("tests")
COUNTED = CountedClock(unit="calls", count=50)
COMMAND = [sys.executable, "-m", "fairtick_cli"]
PATIENCE = 600  # seconds; a first run compiles


def write_agent(folder: Path, name: str, act: str, top: str = "") -> str:
    """A Python file whose agent's `act` has the given body."""
    path = folder / f"{name}.py"
    path.write_text(
        f"import os, random, sys, time\nfrom fairtick import Agent\n{top}\n"
        "class Entry(Agent):\n    def act(self, state, budget):\n"
        + textwrap.indent(textwrap.dedent(act), " " * 8)
    )
    return str(path)


def write_league(folder: Path, **keys: object) -> Path:
    """A small counted league on the corridor, with any keys changed."""
    league = {"name": "spring", "agents": ["idle", "random"], "games": [CORRIDOR]}
    league |= {"max_ticks": 20, "clock": {"calls": 50}} | keys
    path = folder / "league.toml"
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in league.items()))
    return path


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return value.isoformat() if isinstance(value, datetime) else json.dumps(value)


def match_spec(*agents, game=CORRIDOR, clock=COUNTED, max_ticks=20, weights=None, **conditions):
    """Agents are named as on the command line, or given as `AgentSpec`s."""
    return MatchSpec(
        level=LevelSpec.of(fairtick_games.load(game, max_ticks=max_ticks), "game"),
        agents=tuple(resolve_agent(a, Path()) if isinstance(a, str) else a for a in agents),
        conditions=Conditions(clock=clock, **conditions),
        key=KEY,
        weights=weights,
    )


def play(*agents, **options):
    """Play one match here, and return its replay and its logs."""
    record = play_match(match_spec(*agents, **options))
    return Replay.from_bytes(record.replay), record.logs


def fairtick(*arguments: object, code: int = 0, **options) -> subprocess.CompletedProcess[str]:
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == code, done.stderr
    assert code == 0 or "Traceback" not in done.stderr
    return done


def fairtick_json(*arguments: object, **options):
    return json.loads(fairtick(*arguments, "--json", **options).stdout)


@contextmanager
def started(*arguments: object, **options) -> Iterator[subprocess.Popen[str]]:
    command = [*COMMAND, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@dataclass
class Server:
    url: str
    token: str
    home: Path
    database_url: str
    process: subprocess.Popen[str]


@contextmanager
def serving(home: Path, **variables: str) -> Iterator[Server]:
    environment = {**os.environ, "FAIRTICK_HOME": str(home), **variables}
    with started("serve", "--port", 0, env=environment) as process:
        announcement = process.stderr.readline()
        url = re.search(r"http://127\.0\.0\.1:\d+", announcement)
        assert url, announcement + process.stderr.read()
        token = (home / "admin.token").read_text().strip()
        yield Server(url[0], token, home, environment.get("FAIRTICK_DATABASE_URL", ""), process)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process_id: int) -> bool:
    """A zombie does not count: in a container, nobody may be there to reap it."""
    try:
        return "State:\tZ" not in Path(f"/proc/{process_id}/status").read_text()
    except OSError:
        return False
