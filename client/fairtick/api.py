"""A client for a Fairtick server's leagues, competitions and practice matches."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, Self, TypeVar
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter, ValidationError

from fairtick.competitions import (
    Account,
    Allowance,
    Competition,
    Enrolment,
    Grade,
    Identity,
    IssuedToken,
    Submission,
    SubmissionKind,
    SubmissionReport,
)
from fairtick.errors import ServerError
from fairtick.replay import Replay
from fairtick.replies import body_of
from fairtick.results import (
    Comparison,
    Estimate,
    Leaderboard,
    MatchPage,
    MatchResult,
    MoveTimes,
    Practice,
    Rematch,
    Run,
    RunRecord,
)

Parsed = TypeVar("Parsed")
_PAGE_OF_MATCHES = 1000  # the most that a server gives


class Client:
    """Use it in a `with` block. Where `run` is None, it means the league's latest run."""

    def __init__(self, url: str = "http://127.0.0.1:8000", token: str | None = None) -> None:
        self.url = url.rstrip("/")
        if token and not (token.isascii() and token.isprintable()):
            raise ServerError("That is not a token: one is a single line of letters and digits.")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        is_plain = self.url.startswith("http://")  # loading certificates would take 20 ms
        self._http = httpx.Client(headers=headers, timeout=120, verify=not is_plain)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def leagues(self) -> list[Run]:
        """The latest run of every league."""
        return self._get(list[Run], "leagues")

    def run(self, league: str, run: int | None = None) -> RunRecord:
        return self._get(RunRecord, "leagues", league, run=run)

    def leaderboard(self, league: str, run: int | None = None) -> Leaderboard:
        return self._get(Leaderboard, "leagues", league, "leaderboard", run=run)

    def comparisons(
        self, league: str, agent: str | None = None, run: int | None = None
    ) -> list[Comparison]:
        """Every pair of entrants compared, or one entrant with each other one."""
        return self._get(list[Comparison], "leagues", league, "comparisons", agent=agent, run=run)

    def matches(self, league: str, run: int | None = None, **filters: Any) -> Iterator[MatchResult]:
        """Every played match, filtered by `agent`, `game`, `level`, `outcome` or `ending`."""
        run = run or self.run(league).run  # so that a new run cannot slip in between two pages
        after: int | None = 0
        while after is not None:
            query = {"run": run, "after": after, "limit": _PAGE_OF_MATCHES, **filters}
            page = self._get(MatchPage, "leagues", league, "matches", **query)
            yield from page.matches
            after = page.next

    def match(self, match: int) -> MatchResult:
        return self._get(MatchResult, "matches", match)

    def replay(self, match: int) -> Replay:
        return Replay.from_bytes(self.replay_file(match))

    def replay_file(self, match: int) -> bytes:
        return self._request("GET", "matches", match, "replay")

    def logs(self, match: int) -> list[str | None]:
        """For each seat; None for another team's."""
        return self._get(list[str | None], "matches", match, "logs")

    def times(self, match: int) -> list[MoveTimes]:
        return self._get(list[MoveTimes], "matches", match, "times")

    def rematches(self, league: str, run: int | None = None) -> list[Rematch]:
        return self._get(list[Rematch], "leagues", league, "rematches", run=run)

    def practice(self, game: str, **options: Any) -> Practice:
        """Open a practice match, with an optional `level`, `max_ticks` and `clock`."""
        return self._post(Practice, "practice", json={"game": game, **options})

    def competitions(self) -> list[Competition]:
        return self._get(list[Competition], "competitions")

    def competition(self, name: str) -> Competition:
        return self._get(Competition, "competitions", name)

    # For contestants.

    def identity(self) -> Identity:
        return self._get(Identity, "me")

    def allowance(self, competition: str, kind: SubmissionKind) -> Allowance:
        """Raises the refusal that an upload would meet now."""
        return self._get(Allowance, "competitions", competition, "allowance", kind=kind)

    def submit(
        self, competition: str, kind: SubmissionKind, content: bytes | Iterable[bytes]
    ) -> Submission:
        """Upload an agent. `content` may be an open file, or any other source of chunks."""
        path = ("competitions", competition, "submissions")
        return self._post(Submission, *path, query={"kind": kind}, content=content)

    def submissions(self, competition: str, team: str | None = None) -> list[Submission]:
        return self._get(list[Submission], "competitions", competition, "submissions", team=team)

    def submission(self, number: int) -> SubmissionReport:
        return self._get(SubmissionReport, "submissions", number)

    def enter(self, number: int) -> Submission:
        return self._post(Submission, "submissions", number, "enter")

    # For admins.

    def estimate(self, league_file: str | bytes) -> Estimate:
        return self._post(Estimate, "leagues", "estimate", content=league_file)

    def launch(self, league_file: str | bytes) -> Run:
        """Queue a league, given as the content of its file."""
        return self._post(Run, "leagues", content=league_file)

    def control(
        self, league: str, action: Literal["pause", "resume", "cancel"], run: int | None = None
    ) -> Run:
        return self._post(Run, "leagues", league, action, query={"run": run})

    def play_again(
        self, league: str, matches: list[int], reason: str, run: int | None = None
    ) -> Run:
        wanted = {"matches": matches, "reason": reason}
        return self._post(Run, "leagues", league, "rematches", query={"run": run}, json=wanted)

    def apply(self, competition_file: str | bytes) -> Competition:
        """Create or update a competition, given as the content of its file."""
        return self._post(Competition, "competitions", content=competition_file)

    def enrol(self, competition: str, roster: str | bytes) -> Enrolment:
        return self._post(Enrolment, "competitions", competition, "roster", content=roster)

    def estimate_phase(self, competition: str, phase: str) -> Estimate:
        return self._get(Estimate, "competitions", competition, "phases", phase, "estimate")

    def close_phase(self, competition: str, phase: str) -> Competition:
        return self._post(Competition, "competitions", competition, "phases", phase, "close")

    def reveal_phase(self, competition: str, phase: str) -> Competition:
        return self._post(Competition, "competitions", competition, "phases", phase, "reveal")

    def grades(self, competition: str, phase: str | None = None) -> list[Grade]:
        return self._get(list[Grade], "competitions", competition, "grades", phase=phase)

    def grades_csv(self, competition: str, phase: str | None = None) -> bytes:
        query = {"phase": phase, "format": "csv"}
        return self._request("GET", "competitions", competition, "grades", query=query)

    def reject(self, number: int, reason: str) -> Submission:
        return self._post(Submission, "submissions", number, "reject", json={"reason": reason})

    def accounts(self) -> list[Account]:
        return self._get(list[Account], "accounts")

    def add_admin(self, name: str) -> IssuedToken:
        return self._post(IssuedToken, "admins", json={"name": name})

    def replace_token(self, account: str) -> IssuedToken:
        return self._post(IssuedToken, "accounts", account, "token")

    def revoke_token(self, account: str) -> None:
        self._request("DELETE", "accounts", account, "token")

    def _get(self, shape: type[Parsed], *path: str | int, **query: Any) -> Parsed:
        return self._parse(shape, self._request("GET", *path, query=query))

    def _post(self, shape: type[Parsed], *path: str | int, **options: Any) -> Parsed:
        return self._parse(shape, self._request("POST", *path, **options))

    def _request(
        self, method: str, *path: str | int, query: dict[str, Any] | None = None, **options: Any
    ) -> bytes:
        url = "/".join([self.url, "api/v1", *(quote(str(part), safe="") for part in path)])
        params = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            return body_of(self._http.request(method, url, params=params, **options))
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise ServerError(f"Cannot reach {self.url}: {error}") from error

    def _parse(self, shape: type[Parsed], body: bytes) -> Parsed:
        try:
            return TypeAdapter(shape).validate_json(body)
        except ValidationError as error:
            raise ServerError(f"{self.url} does not answer like a Fairtick server.") from error
