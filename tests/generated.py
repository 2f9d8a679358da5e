"""Generated requests to every route and page of a server that holds real leagues.

    python -m tests.generated [--examples N] [--seed N] [--postgres]

Schemathesis makes them from the OpenAPI schema, and holds each reply to it. Here its values are
mixed with names that the server knows, and with those that databases and parsers trip over.
"""

import argparse
import json
import os
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.parse import quote, urlencode

import hypothesis
import requests
import schemathesis
import uvicorn
from fastapi import FastAPI
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks
from tests.hosting import ROSTER, Cup, agent
from tests.postgres import running_postgres
from tests.site.support import HOSTILE, run_league
from tests.support import DUEL, toml, write_league

from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.site.mounting import ROUTERS
from fairtick_server.submissions import arrival
from fairtick_server.system.events import listen

CONFORMANCE = [
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
ODD_TEXT = ["", " ", "\0", "a\0b", "\ud800", "%", "..", "a/b", "?#", "\r\n", "²", "İ", "x" * 3000]
ODD_NUMBERS = [0, -1, 2**31 - 1, 2**31, 2**63, 10**400, 1e308, 0.5, float("nan"), float("inf")]
ODD_VALUES = [*ODD_TEXT, *ODD_NUMBERS, True, [], {}, [[]], [{}], {"a": 1}]
ODD_HEADERS = {
    "Host": ["[", "a:b", "é", ""],
    "Origin": ["null", "://", "http://["],
    "Cookie": ["fairtick_session=é", '=;"'],
    "Authorization": ["Bearer é", "Bearer", "Basic"],
    "Accept": ["text/html", "application/json"],
    "Range": ["bytes=9-1", "bytes=99999999-", "lines"],
    "If-Modified-Since": ["never", "Mon, 99 Jan 99999 00:00:00 GMT"],
}
KNOWN = {
    "league": [
        "spring",
        "spring",
        "duels",
        "dives",
        "waiting",
        "cup-ladder",
        "cup-final",
        "a?b#c%",
    ],
    "match": [*range(1, 16)],
    "competition": ["cup"],
    "phase": ["ladder", "final"],
    "submission": [1, 2, 3],
    "account": ["di@example.org"],
    "team": ["red"],
    "kind": ["file", "folder"],
    "game": ["arcade/floe", DUEL, "treasure/concave"],
    "file": [
        "agent.py",
        "agent.zip",
        "run.json",
        "standings.tex",
        "matches.csv",
        "games.csv",
        "standings.csv",
    ],
    "name": ["page.js"],
    "sort": ["agent", "wins", "rating", "cooperation", "game:corridor"],
    "action": ["NIL", "LEFT"],
    "actions": [["NIL"], ["LEFT", "UP"]],
    "matches": [[2], [3, 3], [4]],
    "reason": [HOSTILE],
    **{name: ["idle", "random", HOSTILE, "red #1"] for name in ("agent", "first", "second")},
    **{name: [0, 1, 2] for name in ("run", "level", "attempt", "after", "tick", "rules_version")},
}
LEAGUE = {
    "name": ["autumn", "spring", "cup-final", HOSTILE],
    "agents": [
        ["idle", "random"],
        ["submission:1", "random"],
        ["mcts:depth=2", {"name": "other", "agent": "mcts", "params": {"depth": 3}}],
    ],
    "games": [["arcade/floe"], [DUEL], ["treasure/concave"]],
    "levels": [[0]],
    "repeats": [1],
    "max_ticks": [2],
    "clock": ["gvgai", {"calls": 5}],
}
RARE_KEYS = ["exclude", "seed", "weights", "ranking", "opponents", "join_seconds", "stall_share"]
RARE_PHASE_KEYS = ["opens", "closes", "hidden", "quota", "daily_quota"]
FORBIDDEN_AGENTS = ["cmd:true", "image:absent", "agent.py", "agent.py:a=1", "a.js", "./idle"]
ROLES = [None, "ada", "admin", "admin"]

schemathesis.serializer.alias("application/toml", "text/plain")
schemathesis.serializer.alias("text/csv", "text/plain")


def fill(folder: Path) -> Cup:
    """Each kind of ranking, a league that has not begun, a ladder and a hidden final."""
    cup = Cup(folder, limits={"uploads_per_hour": 100_000})
    agents = ["idle", "random", {"name": HOSTILE, "agent": "random"}]
    run_league(cup, agents=agents, levels=[0])
    run_league(cup, name="duels", games=[DUEL], levels=[0])
    run_league(cup, name="dives", games=["treasure/concave"])
    run_league(cup, name="a?b#c%", agents=["idle"], levels=[0])
    cup.submit("ada")
    cup.submit("cy", b"raise SystemExit")
    cup.upload("ada", agent("LEFT"))
    launch(cup.database, plan_file(write_league(folder, name="waiting")))
    return cup


@contextmanager
def on_loopback(app: FastAPI) -> Iterator[str]:
    """Without its league runner, so that nothing that a request launches is played."""
    server = uvicorn.Server(uvicorn.Config(app, lifespan="off", ws="none", log_config=None))
    with listen("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


class Sender:
    def __init__(self, url: str, cup: Cup, seed: int) -> None:
        self.statuses: Counter[tuple[str, int]] = Counter()
        self.faults: dict[tuple[str, str], str] = {}
        self._url, self._seed, self._chance = url, seed, Random(seed)
        self._app, self._tokens = cup.app, cup.tokens
        self._session = requests.Session()
        self._session.trust_env = False  # so that no proxy is asked

    @property
    def never_accepted(self) -> list[str]:
        accepted = {label for label, status in self.statuses if status < 400}
        return sorted({label for label, _ in self.statuses} - accepted)

    def send_all(self, examples: int) -> None:
        pages = FastAPI()
        for router in ROUTERS:
            pages.include_router(router)
        api = self._session.get(f"{self._url}/openapi.json").json()
        found = [
            (each.ok(), promises)
            for schema, promises in ((api, CONFORMANCE), (pages.openapi(), []))
            for each in schemathesis.openapi.from_dict(schema).get_all_operations()
        ]
        # What closes a phase or cancels a run comes last, and then all is read again.
        reads = [each for each in found if each[0].method.upper() == "GET"]
        writes = [each for each in found if each not in reads]
        writes.sort(key=lambda each: each[0].path.endswith(("close", "reveal", "cancel")))
        cases = {each.label: self._cases(each, examples) for each, _ in found}
        for operation, promises in (*reads, *writes, *reads):
            for case in cases[operation.label]:
                self._send(case, promises)

    def _cases(self, operation, examples: int) -> list[schemathesis.Case]:
        cases = []

        @hypothesis.seed(self._seed)
        @hypothesis.settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(operation.as_strategy(GenerationMode.POSITIVE))
        def collect(case):
            cases.append(case)

        collect()
        return [cases[index % len(cases)] for index in range(examples)]

    def _send(self, case: schemathesis.Case, promises: list) -> None:
        label, chance = case.operation.label, self._chance
        self._app.state.lobby.__init__()  # empty, or it would soon refuse every match
        parts = self._mixed(case.path_parameters).items()
        path = case.path.format(**{key: quote(_encoded(value)) for key, value in parts})
        query = {key: _encoded(value) for key, value in self._mixed(case.query).items()}
        token = self._tokens.get(chance.choice(ROLES))
        if "/play/" in case.path:
            token = self._seat(join="join" not in path)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if chance.random() < 0.1:
            name = chance.choice(list(ODD_HEADERS))
            headers[name] = chance.choice(ODD_HEADERS[name])
        body = self._body(case)
        self._session.cookies.clear()
        url = f"{self._url}{path}?{urlencode(query)}"
        try:
            reply = self._session.request(
                case.method, url, data=body, headers=headers, allow_redirects=False, timeout=300
            )
            self.statuses[label, reply.status_code] += 1
            # A path with a slash or a dot for a name is another route's.
            is_its_own = not any(
                set(str(value)) <= {"."} or "/" in str(value) for _, value in parts
            )
            case.validate_response(reply, checks=[not_a_server_error, *promises * is_its_own])
        except (FailureGroup, requests.RequestException) as error:
            cause = str(getattr(error, "exceptions", [error])[0])[:300]
            self.faults.setdefault((label, cause), f"{url[:300]} {headers} {(body or b'')[:600]}")

    def _mixed(self, values) -> dict:
        """Mostly what the server knows, so that a request gets past the first check."""

        def choose(name, value):
            luck = self._chance.random()
            if luck < 0.12:
                return self._chance.choice(ODD_VALUES)
            return self._chance.choice(KNOWN[name]) if name in KNOWN and luck < 0.9 else value

        return {name: choose(name, value) for name, value in (values or {}).items()}

    def _seat(self, *, join: bool) -> str:
        """Of a match that is over after one move."""
        wanted = {"game": "arcade/floe", "max_ticks": 1}
        [token] = self._session.post(f"{self._url}/api/v1/practice", json=wanted).json()["tokens"]
        if join:
            self._play(token, "join", {})
        if join and self._chance.random() < 0.5:
            self._play(token, "move", {"tick": 0, "action": "NIL"})
        return token

    def _play(self, token: str, route: str, message: dict) -> None:
        headers = {"Authorization": f"Bearer {token}"}
        self._session.post(f"{self._url}/api/v1/play/{route}", json=message, headers=headers)

    def _body(self, case: schemathesis.Case) -> bytes | None:
        chance, path = self._chance, case.path
        if case.method.upper() != "POST":
            return None
        if chance.random() < 0.05:
            return chance.choice([chance.randbytes(20), b"[" * 2000, b"\xef\xbb\xbf{}", b""])
        if path.endswith(("/leagues", "/estimate")):
            return _encoded(self._table(LEAGUE, RARE_KEYS))
        if path.endswith("/competitions"):
            phase = LEAGUE | {"kind": ["ladder", "final"], "clock": ["gvgai"]}
            head = self._table({"name": ["plate", "bowl"]}, ["limits", "check_game"])
            return _encoded(f"{head}[[phases]]\n{self._table(phase, RARE_KEYS + RARE_PHASE_KEYS)}")
        if path.endswith("/roster"):
            return _encoded(ROSTER.replace(chance.choice(["Di", "di", "Team"]), str(self._odd())))
        if path in ("/organise", "/sign-in"):
            fields = {"file": self._table(LEAGUE, RARE_KEYS), "do": chance.choice(["estimate", ""])}
            fields |= {"token": chance.choice([self._tokens["ada"], self._odd()])}
            fields |= {"next": f"/a{self._odd()}"}
            return urlencode({key: _encoded(value) for key, value in fields.items()}).encode()
        if path.startswith("/keyboard/"):
            return json.dumps(self._keys(path)).encode()
        if isinstance(case.body, dict):
            return json.dumps(self._mixed(case.body)).encode()
        return _encoded(case.body)

    def _odd(self) -> object:
        return self._chance.choice(ODD_VALUES)

    def _table(self, usual: dict[str, list], rare: list[str]) -> str:
        """Lines of TOML, of which one or none is odd."""
        chance = self._chance
        table = {key: chance.choice(values) for key, values in usual.items()}
        key, odd = chance.choice([*usual, *rare, "agents", "agents"]), self._odd()
        if key == "agents":
            named = chance.choice([*FORBIDDEN_AGENTS, f"submission:{odd}", f"mcts:depth={odd}"])
            odd = chance.choice([odd, named, {"agent": "mcts", "params": {"depth": odd}}])
            odd = chance.choice([odd, {"agent": "idle", "name": self._odd()}])
        if chance.random() < 0.7:
            table[key] = chance.choice([odd, [odd], [[odd, odd]]])
        lines = "".join(f"{key} = {toml(value)}\n" for key, value in table.items())
        return lines.replace("NaN", "nan").replace("Infinity", "inf")

    def _keys(self, path: str) -> dict:
        wanted = {"game": self._chance.choice(KNOWN["game"]), "max_ticks": 1}
        if path.endswith("/start"):
            return self._mixed(wanted | {"level": 0}) | {"max_ticks": 1}
        token = self._session.post(f"{self._url}/keyboard/start", json=wanted).json()["token"]
        tick = {"token": token, "actions": ["NIL"]}
        if self._chance.random() < 0.5:  # which ends the match
            self._session.post(f"{self._url}/keyboard/tick", json=tick)
        return self._mixed(tick if path.endswith("/tick") else {"token": token})


def _encoded(value: object) -> bytes:
    return str(value).encode(errors="surrogatepass")


def send_generated(cup: Cup, examples: int, seed: int) -> Sender:
    """An upload is admitted as if there were a container engine."""
    with patch.object(arrival, "check_can_run"), on_loopback(cup.app) as url:
        sender = Sender(url, cup, seed)
        sender.send_all(examples)
    return sender


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--examples", type=int, default=50, help="for each route")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(TemporaryDirectory())), ""
        if options.postgres:
            url = stack.enter_context(stack.enter_context(running_postgres()).database())
        os.environ.update(FAIRTICK_HOME=str(folder / "home"), FAIRTICK_DATABASE_URL=url)
        os.environ["DOCKER_HOST"] = f"unix://{folder}/absent.sock"
        sender = send_generated(fill(folder), options.examples, options.seed)
    for (label, cause), request in sender.faults.items():
        print(f"{label}: {cause}\n    {request}")
    print(f"{sender.statuses.total():,} requests, {len(sender.faults)} faults.")
    print("Never accepted:", ", ".join(sender.never_accepted) or "none")
    sys.exit(bool(sender.faults))


if __name__ == "__main__":
    main()
