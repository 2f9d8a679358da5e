"""Prometheus metrics. Anyone may read them, so none names a league, a game or an entrant."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from http import HTTPMethod
from typing import get_args

from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import Connection, Engine, func, select
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fairtick.protocol import Ending
from fairtick.results import RunStatus
from fairtick_server.leagues.runs import ACTIVE
from fairtick_server.referee.match import STALLED
from fairtick_server.storage.database import StorageError, snapshot
from fairtick_server.storage.tables import attempt_seats, attempts, runs, submissions
from fairtick_server.submissions.queries import IS_UNCHECKED

_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60)
_METHODS = frozenset(HTTPMethod)


def create_registry(database: Engine) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Stored(database))
    ProcessCollector(registry=registry)
    return registry


class _Stored(Collector):
    """Read from the database, so that it holds whichever process or machine plays the matches."""

    def __init__(self, database: Engine) -> None:
        self._database = database
        self._totals: Counter[str] = Counter()
        self._last_attempt = 0
        self._counting = threading.Lock()

    def collect(self) -> Iterator[Metric]:
        try:
            with self._counting, snapshot(self._database) as connection:
                self._count_new_attempts(connection)
                found = [*_queue(connection), *self._played()]
        except StorageError:
            found = []
        yield GaugeMetricFamily("fairtick_database_up", "Whether it answered", int(bool(found)))
        yield from found

    def _count_new_attempts(self, connection: Connection) -> None:
        """Attempts never change, and appear in the order of their ids: each is read only once."""
        new = attempts.c.id > self._last_attempt
        of_attempts = select(
            func.max(attempts.c.id),
            func.count(attempts.c.ticks).label("played"),
            func.count(attempts.c.fault).label("void"),
            func.count().filter(attempts.c.fault.contains(STALLED)).label("stalled"),
            func.coalesce(func.sum(attempts.c.stalled_moves), 0).label("stalled_moves"),
        )
        of_seats = (
            select(attempt_seats.c.ending, func.count(), func.sum(attempt_seats.c.late_moves))
            .where(attempt_seats.c.attempt_id > self._last_attempt)
            .group_by(attempt_seats.c.ending)
        )
        last, played, void, stalled, moves = connection.execute(of_attempts.where(new)).one()
        counts = Counter(played=played, void=void - stalled, stalled=stalled, stalled_moves=moves)
        for ending, seats, late_moves in connection.execute(of_seats):
            counts.update({ending: seats, "late_moves": late_moves})
        self._totals.update(counts)
        self._last_attempt = last or self._last_attempt

    def _played(self) -> Iterator[Metric]:
        for name, meaning, label, values in (
            ("matches", "Tries at playing a match", "result", ("played", "stalled", "void")),
            ("seats", "Seats of played matches", "ending", get_args(Ending)),
        ):
            family = CounterMetricFamily(f"fairtick_{name}", meaning, labels=[label])
            for value in values:
                family.add_metric([value], self._totals[value])
            yield family
        for name, meaning in (
            ("late_moves", "Moves that were judged late"),
            ("stalled_moves", "Moves that only a stall of the host put past their deadline"),
        ):
            yield CounterMetricFamily(f"fairtick_{name}", meaning, self._totals[name])


def _queue(connection: Connection) -> Iterator[Metric]:
    by_status = select(runs.c.status, func.count(), func.sum(runs.c.planned - runs.c.played))
    rows = connection.execute(by_status.group_by(runs.c.status)).all()
    counts = {status: count for status, count, _ in rows}
    family = GaugeMetricFamily("fairtick_runs", "Runs of leagues", labels=["status"])
    for status in get_args(RunStatus):
        family.add_metric([status], counts.get(status, 0))
    yield family
    waiting = sum(unplayed for status, _, unplayed in rows if status in ACTIVE)
    yield GaugeMetricFamily("fairtick_queued_matches", "Unplayed, in active runs", waiting)
    unchecked = connection.scalar(select(func.count(submissions.c.id)).where(IS_UNCHECKED))
    yield GaugeMetricFamily("fairtick_queued_submissions", "Not yet checked", unchecked)


class RequestTimer:
    """Middleware. A route is labelled by its pattern, so no request can add a label."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry, prefix: str) -> None:
        self._app, self._prefix = app, prefix
        self._seconds = Histogram(
            "fairtick_request_seconds",
            "Until a reply's last byte is handed over",
            ["method", "route", "status"],
            buckets=_BUCKETS,
            registry=registry,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started_at, status = time.perf_counter(), 500

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_noting_status)
        finally:
            method = scope["method"] if scope["method"] in _METHODS else "other"
            labelled = self._seconds.labels(method, self._route(scope), f"{status // 100}xx")
            labelled.observe(time.perf_counter() - started_at)

    def _route(self, scope: Scope) -> str:
        pattern: str | None = getattr(scope.get("route"), "path", None)
        if pattern is None:
            return "other"
        # FastAPI may leave out the prefix under which the route's router was included.
        is_prefixed = scope["path"].startswith(self._prefix)
        return self._prefix + pattern.removeprefix(self._prefix) if is_prefixed else pattern
