"""Every public Python call, in a process that has made it before."""

import re
import timeit
from collections.abc import Iterator
from pathlib import Path

from benchmarks.interfaces.installation import TICKS, idle_server
from benchmarks.interfaces.timing import Timing, lines

import fairtick_games
from fairtick import Budget, State, loop
from fairtick.api import Client
from fairtick.replay import Replay
from fairtick_agents.simple import Idle
from fairtick_games import gym

AIM_SECONDS = 0.1
OF_A_GAME = """
    fairtick_games.load(path)
    fairtick_games.check(path)
    fairtick_games.from_definition(definition)
    game.definition()
    game.costumes()
    game.start()
    state.copy()
    state.copy().step("NIL")
    state.observe()
    state.digest()
    state.shapes()
    state.layers()
    state.gauges(0)
    state.tick, state.over, state.actions, state.scores, state.outcomes
    state.actions_of(0), state.final_scores, state.overloaded, state.status, state.draw_seed()
    state.objectives
    state.events
    gym.make(path)
    environment.reset()
    environment.step(0)[3] and environment.reset()
    environment.render()
"""
OF_VGDL = """
    state.board()
    state.grid()
    state.sprites()
    state.avatar()
"""
READING = """
    fairtick_games.home()
    fairtick_games.warm_up()
    fairtick_games.catalogue()
    fairtick_games.find("many/*")
    fairtick_games.load("many/quarry7")
    fairtick_games.load("treasure/concave")
    Budget.of_seconds(0.04).part(0.5).exhausted()
    Budget.of_calls(state, 100).calls_left
    Budget.of_iterations(100).count_iterations(1)
    budget.exhausted(), budget.seconds_left, budget.iterations_left
    Replay.load("1.replay")
    Replay.from_bytes(packed)
    replay.to_bytes()
    replay.verify()
    sum(1 for _ in replay.states())
    Client(url)
    admin.leagues()
    admin.run("class")
    admin.leaderboard("class")
    admin.comparisons("class", "team 7")
    list(admin.matches("class"))
    admin.match(1)
    admin.replay(1)
    admin.replay_file(1)
    admin.logs(1)
    admin.times(1)
    admin.rematches("class")
    admin.estimate(league)
    admin.competitions()
    admin.competition("cup")
    admin.identity()
    admin.accounts()
    admin.submissions("cup")
    admin.submission(1)
    admin.estimate_phase("cup", "final")
    admin.grades("cup", "ladder")
    admin.grades_csv("cup", "ladder")
    contestant.allowance("cup", "file")
    contestant.enter(1)
"""
WRITING = """
    fairtick_games.import_games("many", name="again")
    practice = admin.practice("many/quarry", max_ticks=ticks)
    loop.play(Idle(), practice.url, practice.tokens[0])
    admin.launch(league)
    admin.control("next", "cancel")
    admin.play_again("long", [2], "timing")
    admin.apply(competition)
    admin.enrol("cup", roster)
    sent = contestant.submit("cup", "file", agent)
    admin.reject(sent.id, "timing")
    admin.close_phase("cup", "final")
    admin.reveal_phase("cup", "ladder")
    admin.add_admin("colleague")
    admin.replace_token("colleague")
    admin.revoke_token("colleague")
"""
_MODULES = {"fairtick_games": fairtick_games, "gym": gym, "loop": loop}
_CLASSES = {each.__name__: each for each in (Budget, Client, Idle, Replay)}


def _repeated(text: str, names: dict[str, object], prefix: str = "") -> Iterator[Timing]:
    for line in lines(text):
        timer = timeit.Timer(line, "import gc; gc.enable()", globals=names)
        timer.timeit(1)
        number = max(1, int(0.02 / timer.timeit(1)))
        yield prefix + line, min(timer.repeat(3, number)) / number


def _of_game(path: str) -> dict[str, object]:
    game, environment = fairtick_games.load(path), gym.make(path, render_mode="rgb_array")
    state = game.start()
    for _ in range(20):
        state.step("NIL")
    environment.reset()
    return {
        **_MODULES,
        **_CLASSES,
        "path": path,
        "game": game,
        "definition": game.definition(),
        "state": state,
        "environment": environment,
    }


def measure(home: Path, scale: int, values: dict[str, object]) -> Iterator[Timing]:
    yield from _repeated(OF_A_GAME, _of_game("flight.map"), "PTSP: ")
    names = _of_game("quarry.txt")
    yield from _repeated(OF_A_GAME + OF_VGDL.lstrip("\n"), names, "VGDL: ")
    with idle_server(home) as server:
        names |= {
            "url": server.url,
            "admin": Client(server.url, server.token),
            "contestant": Client(server.url, str(values["contestant"])),
            "budget": Budget.of_seconds(1000),
            "replay": Replay.load("1.replay"),
            "packed": Path("1.replay").read_bytes(),
            "league": Path("next.toml").read_text(),
            "roster": Path("roster.csv").read_text(),
            "agent": Path("agent.py").read_bytes(),
            "competition": 'name="b"\n[[phases]]\nname="b"\nkind="final"\ngames=["arcade/*"]',
            "ticks": TICKS * scale,
        }
        yield from _repeated(READING, names)
        for line in lines(WRITING):
            yield line, timeit.timeit(lambda line=line: exec(line, names), number=1)


def untimed(timed: list[str]) -> set[str]:
    public = {name for name in fairtick_games.__all__ if name.islower()}
    for kind in (Budget, Client, Replay, State):
        public |= {name for name in vars(kind) if not name.startswith(("_", "model_"))}
    used = set(re.findall(r"\.(\w+)", " ".join(timed)))
    return public - used - set(State.__slots__)
