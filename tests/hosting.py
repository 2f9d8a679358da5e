"""A competition that a test moves on by hand, with no server process and no container."""

import asyncio
import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
from tests.support import CORRIDOR, COUNTED, toml

from fairtick_server.accounts.admin import admin_token
from fairtick_server.accounts.tokens import hash_of, holder_of
from fairtick_server.app import create_app
from fairtick_server.competitions.apply import apply
from fairtick_server.competitions.file import plan_competition_file
from fairtick_server.competitions.host import advance
from fairtick_server.competitions.store import find_competition
from fairtick_server.leagues.runner import Runner
from fairtick_server.leagues.runs import active_runs
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.playing.spec import Conditions, MatchSpec, VoidMatchError
from fairtick_server.submissions import arrival, files

ROSTER = """\
Email,Name,Team
ada@example.org,Ada,red
bo@example.org,Bo,red
cy@example.org,Cy,blue
di@example.org,=Di(),
"""
SECRET = "vault"
"""The name of the final's game."""


def agent(action: str = "RIGHT", top: str = "") -> bytes:
    act = f"print('at', state.tick); return {action!r}"
    lines = ["from fairtick import Agent", top, "class Entry(Agent):"]
    return "\n".join([*lines, f"    def act(self, state, budget): {act}\n"]).encode()


def hours(count: float) -> datetime:
    return datetime.now(UTC) + timedelta(hours=count)


def write_secret_game(folder: Path) -> Path:
    """The corridor's rules and first level, under another name and with other content."""
    path = folder / f"{SECRET}.txt"
    path.write_text(Path(CORRIDOR).read_text() + "\n")
    shutil.copy(CORRIDOR.replace(".txt", "_lvl0.txt"), folder / f"{SECRET}_lvl0.txt")
    return path


def write_competition(folder: Path, ladder=None, final=None, **keys: object) -> Path:
    """A ladder on the corridor and a hidden final, with any keys changed."""
    write_secret_game(folder)
    # However busy the machine, no match is void and no agent too slow to start.
    shared = {"levels": [0], "max_ticks": 50, "stall_share": 1.0, "join_seconds": 300}
    phases = [
        {"name": "ladder", "kind": "ladder", "games": [CORRIDOR]} | shared | (ladder or {}),
        {"name": "final", "kind": "final", "games": [f"{SECRET}.txt"]} | shared | (final or {}),
    ]
    tables = [("", {"name": "cup"} | keys), *(("[[phases]]\n", phase) for phase in phases)]
    path = folder / "cup.toml"
    path.write_text(
        "".join(
            heading + "".join(f"{key} = {toml(value)}\n" for key, value in table.items())
            for heading, table in tables
        )
    )
    return path


class InProcess:
    """Plays each match at once, under a counted budget and with its agent out of its container."""

    def __init__(self) -> None:
        self.played: list[MatchSpec] = []
        self.broken = False
        self.cores, self.environments = 1, []

    def submit(self, fn, spec):
        future = Future()
        if self.broken:
            future.set_exception(VoidMatchError("The engine is down."))
            return future
        self.played.append(spec)
        agents = tuple(
            resolve_agent("agent.py", Path(each.target), name=each.name) if each.contained else each
            for each in spec.agents
        )
        future.set_result(fn(replace(spec, agents=agents, conditions=Conditions(clock=COUNTED))))
        return future


class Cup:
    def __init__(self, folder: Path, **changes) -> None:
        self.folder = folder
        self.app = create_app(workers=1)
        self.database = self.app.state.database
        self.executor = InProcess()
        self.apply(**changes)
        self.tokens = {"admin": admin_token()}
        for member in self.ask("POST", "competitions/cup/roster", content=ROSTER)["members"]:
            self.tokens[member["account"].partition("@")[0]] = member["token"]

    @classmethod
    def of(cls, app, tokens: dict[str, str]) -> "Cup":
        """Over a database that has its competition already."""
        cup = cls.__new__(cls)
        cup.app, cup.database, cup.tokens = app, app.state.database, tokens
        cup.executor = InProcess()
        return cup

    def apply(self, **changes) -> None:
        apply(self.database, plan_competition_file(write_competition(self.folder, **changes)))

    def request(self, method: str, path: str, who: str | None = "admin", **options):
        headers = {"Authorization": f"Bearer {self.tokens.get(who, who)}"} if who else {}
        transport = httpx.ASGITransport(self.app)
        client = httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1/api/v1/")
        with ThreadPoolExecutor(1) as thread:  # on this one, a browser's driver may have a loop
            sent = client.request(method, path, headers=headers, **options)
            return thread.submit(asyncio.run, sent).result()

    def ask(self, method: str, path: str, who: str | None = "admin", **options):
        """The reply's JSON, which for a refusal has a `code` and a `message`."""
        return self.request(method, path, who, **options).json()

    def upload(self, who: str, content: bytes | None = None, kind: str = "file") -> int:
        caller = holder_of(self.database, hash_of(self.tokens[who]))
        with self.database.connect() as connection:
            competition = find_competition(connection, "cup")
        with files.receiving(competition.limits) as upload:
            upload.write(agent() if content is None else content)
            return arrival.record(self.database, competition, caller, kind, upload)

    def play(self) -> None:
        runner = Runner(self.database, self.executor)
        while runner.advance(active_runs(self.database)):
            pass

    def catch_up(self, *, retry: bool = False) -> None:
        advance(self.database, retry=retry)
        while active_runs(self.database):
            self.play()
            advance(self.database)
        advance(self.database)
        self.play()

    def submit(self, who: str, content: bytes | None = None, kind: str = "file") -> dict:
        number = self.upload(who, content, kind)
        self.catch_up()
        return self.ask("GET", f"submissions/{number}", who)

    def close(self, phase: str) -> dict:
        return self.ask("POST", f"competitions/cup/phases/{phase}/close")

    def wins(self, phase: str) -> dict[str, int]:
        board = self.ask("GET", f"leagues/cup-{phase}/leaderboard", None)
        return {row["agent"]: row["wins"] for row in board["standings"]}
