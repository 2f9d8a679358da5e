"""Every route of the API and every page, over loopback, until the reply's last byte."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx
from benchmarks.interfaces.installation import idle_server
from benchmarks.interfaces.timing import Timing, best_of, lines, once
from fastapi.routing import iter_route_contexts

from fairtick_server.app import create_app

AIM_SECONDS = 0.1
API_READING = """
    /healthz
    /metrics
    /openapi.json
    /api/v1/games
    /api/v1/leagues
    /api/v1/leagues/class
    /api/v1/leagues/class/leaderboard
    /api/v1/leagues/duels/leaderboard
    /api/v1/leagues/flights/leaderboard
    /api/v1/leagues/class/comparisons
    /api/v1/leagues/class/comparisons?agent=team+7
    /api/v1/leagues/class/matches
    /api/v1/leagues/class/rematches
    /api/v1/matches/1
    /api/v1/matches/1/replay
    /api/v1/matches/1/figures
    /api/v1/matches/1/times
    /api/v1/matches/1/logs
    /api/v1/me
    /api/v1/accounts
    /api/v1/competitions
    /api/v1/competitions/cup
    /api/v1/competitions/cup/submissions
    /api/v1/competitions/cup/grades?phase=ladder
    /api/v1/competitions/cup/phases/final/estimate
    /api/v1/submissions/1
"""
PAGES = """
    /
    /static/page.js
    /sign-in
    /leagues/class
    /leagues/class/games
    /leagues/class/entrant?agent=team+7
    /leagues/class/compare
    /leagues/class/matches
    /leagues/class/details
    /leagues/class/files/standings.tex
    /leagues/class/files/games.csv
    /leagues/class/files/matches.csv
    /leagues/duels/head-to-head
    /leagues/duels/entrant?agent=team+7
    /leagues/flights/trade-offs
    /leagues/cup-ladder
    /matches/1
    /matches/1/frames
    /matches/1/replay
    /matches/1/figures
    /games
    /games/many/quarry
    /pictures/many/quarry
    /competitions
    /competitions/cup
    /submissions/1
    /organise
"""
_PRACTICE = {"game": "many/quarry", "max_ticks": 10}


class Session:
    """Notes how long each request takes."""

    def __init__(self, url: str) -> None:
        self.http = httpx.Client(base_url=url, headers={"Origin": url}, timeout=600)
        self.seconds: dict[str, float] = {}

    def ask(self, method: str, path: str, token: str | None, **options) -> httpx.Response:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        reply = self.http.request(method, path, headers=headers, **options)
        if reply.is_error:
            raise RuntimeError(f"{method} {path}: {reply.status_code} {reply.text[:500]}")
        return reply

    def read(self, path: str, token: str | None = None) -> None:
        get = partial(self.ask, "GET", path, token)
        self.seconds[f"GET {path}, the first"] = once(get)
        self.seconds[f"GET {path}"] = best_of(get)

    def send(self, path: str, token: str | None = None, method="POST", **options) -> httpx.Response:
        """A request that is sent several times counts at its best."""
        reply, name = self.ask(method, path, token, **options), f"{method} {path}"
        self.seconds[name] = min(reply.elapsed.total_seconds(), self.seconds.get(name, 1e9))
        return reply


def _play(session: Session) -> None:
    for _ in range(3):
        [token] = session.send("/api/v1/practice", json=_PRACTICE).json()["tokens"]
        session.send("/api/v1/play/join", token, json={"observe": True})
        seat = {"token": session.send("/keyboard/start", json=_PRACTICE).json()["token"]}
        for tick in range(10):
            session.send("/api/v1/play/move", token, json={"tick": tick, "action": "NIL"})
            session.send("/keyboard/tick", json=seat | {"actions": ["NIL"]})
        session.send("/api/v1/play/figures", token, json={})
        session.send("/keyboard/leave", json=seat)


def _steer_leagues(session: Session, admin: str) -> None:
    league, actions = Path("next.toml").read_text(), ("pause", "resume", "cancel")
    session.send("/api/v1/leagues/estimate", admin, content=league)
    session.send("/api/v1/leagues", admin, content=league)
    for action in actions:
        session.send(f"/api/v1/leagues/next/{action}", admin)
    session.send("/api/v1/leagues/long/rematches", admin, json={"matches": [2], "reason": "timing"})
    session.send("/organise", data={"file": league})
    for action in actions:
        session.send(f"/leagues/next/{action}")


def _steer_competition(session: Session, admin: str, contestant: str) -> None:
    cup, agent = "/api/v1/competitions/cup", Path("agent.py").read_bytes()
    session.read(f"{cup}/allowance?kind=file", contestant)
    number = session.send(f"{cup}/submissions?kind=file", contestant, content=agent).json()["id"]
    session.send("/api/v1/submissions/1/enter", contestant)
    rejected = session.ask(
        "POST", f"/api/v1/submissions/{number}/reject", admin, json={"reason": "x"}
    )
    session.seconds["POST /api/v1/submissions/2/reject"] = rejected.elapsed.total_seconds()
    session.send("/sign-out")
    session.send("/sign-in", data={"token": contestant})
    session.send("/submissions/1/enter")
    session.send("/competitions/cup/submissions?file=agent.py", content=agent)

    session.send(f"{cup}/roster", admin, content=Path("roster.csv").read_bytes())
    session.send(f"{cup}/phases/final/close", admin)
    session.send(f"{cup}/phases/ladder/reveal", admin)
    other = 'name = "other"\n[[phases]]\nname = "final"\nkind = "final"\ngames = ["arcade/*"]'
    session.send("/api/v1/competitions", admin, content=other)
    session.send("/api/v1/admins", admin, json={"name": "colleague"})
    for method in ("POST", "DELETE"):
        session.send("/api/v1/accounts/colleague/token", admin, method)


def measure(home: Path, scale: int, values: dict[str, object]) -> Iterator[Timing]:
    with idle_server(home) as server:
        session = Session(server.url)
        for path in lines(API_READING):
            session.read(path, server.token)
        session.send("/sign-in", data={"token": server.token})
        for path in lines(PAGES):
            session.read(path)
        _play(session)
        _steer_leagues(session, server.token)
        _steer_competition(session, server.token, str(values["contestant"]))
    yield from session.seconds.items()


def untimed(timed: list[str]) -> set[str]:
    asked = [name.removesuffix(", the first").partition("?")[0].split() for name in timed]
    return {
        f"{method} {route.path}"
        for route in iter_route_contexts(create_app(workers=1).routes)
        for method in route.methods - {"HEAD"}
        if not any(method == used and route.path_regex.match(path) for used, path in asked)
    }
