"""A client for a Fairtick server's leagues, results and practice matches."""

from collections.abc import Iterator
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter, ValidationError

from fairtick.errors import ServerError
from fairtick.replay import Replay
from fairtick.replies import body_of
from fairtick.results import Leaderboard, MatchPage, MatchResult, Practice, Run, RunRecord

Parsed = TypeVar("Parsed")


class Client:
    """Use it in a `with` block. Where `run` is None, it means the league's latest run."""

    def __init__(self, url: str = "http://127.0.0.1:8000", token: str | None = None) -> None:
        self._url = url.rstrip("/")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(headers=headers, timeout=120)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def leagues(self) -> list[Run]:
        """The latest run of every league."""
        return self._parse(list[Run], self._request("GET", "leagues"))

    def run(self, league: str, run: int | None = None) -> RunRecord:
        return self._parse(RunRecord, self._about(league, "", run=run))

    def leaderboard(self, league: str, run: int | None = None) -> Leaderboard:
        return self._parse(Leaderboard, self._about(league, "/leaderboard", run=run))

    def matches(self, league: str, run: int | None = None, **filters: Any) -> Iterator[MatchResult]:
        """Every played match, filtered by `agent`, `game`, `level`, `outcome` or `ending`."""
        run = run or self.run(league).run  # so that a new run cannot slip in between two pages
        after: int | None = 0
        while after is not None:
            body = self._about(league, "/matches", run=run, after=after, **filters)
            page = self._parse(MatchPage, body)
            yield from page.matches
            after = page.next

    def replay(self, match: int) -> Replay:
        return Replay.from_bytes(self._request("GET", f"matches/{match}/replay"))

    def launch(self, league_file: str) -> Run:
        """Queue a league, given as the text of its file. Needs the admin token."""
        return self._parse(Run, self._request("POST", "leagues", content=league_file))

    def practice(self, game: str, **options: Any) -> Practice:
        """Open a practice match, with an optional `level`, `max_ticks` and `clock`."""
        body = self._request("POST", "practice", json={"game": game, **options})
        return self._parse(Practice, body)

    def _about(self, league: str, path: str, **query: Any) -> bytes:
        params = {name: value for name, value in query.items() if value is not None}
        return self._request("GET", f"leagues/{quote(league, safe='')}{path}", params=params)

    def _request(self, method: str, path: str, **options: Any) -> bytes:
        try:
            return body_of(self._http.request(method, f"{self._url}/api/v1/{path}", **options))
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise ServerError(f"Cannot reach {self._url}: {error}") from error

    def _parse(self, shape: type[Parsed], body: bytes) -> Parsed:
        try:
            return TypeAdapter(shape).validate_json(body)
        except ValidationError as error:
            raise ServerError(f"{self._url} does not answer like a Fairtick server.") from error
