"""Every command, from the start of its process to the end."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import typer
from benchmarks.interfaces.installation import TICKS, WAYPOINTS, idle_server
from benchmarks.interfaces.timing import Timing, best_of, lines, once
from tests.support import serving

from fairtick_cli.app import app

AIM_SECONDS = 0.5
READING = """
    --help
    agents
    games list
    games check quarry.txt
    games check flight.map
    league list
    league estimate next.toml
    league matches class
    league matches class --json
    league matches class --agent 'team 7'
    league rematches class
    league watch class
    leaderboard played
    leaderboard class
    leaderboard class --json
    leaderboard class --full
    leaderboard duels
    leaderboard flights
    replay log 1
    replay verify 1.replay
    play random quarry.txt --max-ticks {ticks}
    play mcts quarry.txt --max-ticks {ticks} --calls 100
"""
WRITING = """
    new mine
    games import many --name again
    games generate more --count 1 --seed 6 --waypoints {waypoints}
    league report class --out class
    league report duels --out duels
    league report flights --out flights
    replay verify played
    replay save played --out saved
    replay gif 1.replay
    bench model quarry.txt
    tune ptsp/hall-2 --generations {scale} --games 1 --final-games 1 --iterations 10
    backup backup.zip
    FAIRTICK_HOME=restored restore backup.zip
    league run played.toml
    demo --no-serve
    league launch next.toml
    league pause next
    league resume next
    league cancel next
    league rematch long 2 --reason timing
"""
ASKING = """
    leaderboard class --server {url}
    competition show
    competition standings ladder
    competition estimate final
    submissions list
    submissions show 1
    submissions matches 1
    submissions log 1
    accounts list
"""
STEERING = """
    competition grades ladder
    competition apply cup.toml
    competition roster roster.csv
    accounts add-admin colleague
    accounts token colleague
    accounts revoke colleague
    FAIRTICK_TOKEN={contestant} login {url}
    submissions enter 1
    submit agent.py --no-wait
    logout
    submissions reject {next_submission} --reason timing
    competition close final
    competition reveal ladder
    image build --base localhost/fairtick-base
    doctor --moves 100
"""


def run(line: str) -> None:
    words, environment = shlex.split(line), dict(os.environ)
    if "=" in words[0]:
        environment.update([words.pop(0).split("=", 1)])
    command = [Path(sys.executable).with_name("fairtick"), *words]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{line}: {done.stderr}")


def measure(home: Path, scale: int, values: dict[str, object]) -> Iterator[Timing]:
    def timed(text: str, timer) -> Iterator[Timing]:
        for line in lines(text):
            yield line, timer(partial(run, line.format(**values)))

    def start_serving() -> None:
        with serving(home):
            pass

    values |= {"scale": scale, "ticks": TICKS * scale, "waypoints": WAYPOINTS * scale}
    yield from timed(READING, best_of)
    yield "serve", best_of(start_serving)
    yield from timed(WRITING, once)
    with idle_server(home) as server:
        values["url"] = server.url
        yield from timed(ASKING, best_of)
        yield from timed(STEERING, once)


def untimed(timed: list[str]) -> set[str]:
    def names(command, path: str = "") -> Iterator[str]:
        for name, each in getattr(command, "commands", {}).items():
            yield from names(each, f"{path} {name}")
        if not hasattr(command, "commands"):
            yield path

    listed = f" {' '.join(timed)} "
    return {name for name in names(typer.main.get_command(app)) if f"{name} " not in listed}
