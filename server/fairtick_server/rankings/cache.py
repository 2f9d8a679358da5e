"""Keeping computed leaderboards, so that any number of viewers cost one computation."""

import logging
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field

from sqlalchemy import Engine

from fairtick_server.leagues.runs import ACTIVE, ENDED, StoredRun
from fairtick_server.rankings import shelf
from fairtick_server.rankings.computing import Computed, compute, compute_apart

MOST_MATCHES_ALWAYS_CURRENT = 2000
MOST_SECONDS_BEHIND = 300
_MOST_MATCHES_IN_PROCESS = 50_000  # beyond this, starting a process is the lesser cost
_NICENESS = 5  # matches come first
_RETRY_SECONDS = 10
_MOST_RUNS = 64
_MOST_BYTES = 128_000_000

logger = logging.getLogger(__name__)


@dataclass
class _Entry:
    computed: Computed | None = None
    computed_at: float = 0
    rests_until: float = 0
    busy: threading.Lock = field(default_factory=threading.Lock)

    def ready(self, run: StoredRun) -> Computed | None:
        """What is kept, if it will do."""
        kept, is_recent = self.computed, time.monotonic() < self.computed_at + MOST_SECONDS_BEHIND
        return kept if kept and (kept.covers(run) or (is_recent and _may_lag(run))) else None

    def renew(self, database: Engine, run: StoredRun, *, is_awaited: bool) -> Computed:
        """Whoever calls this holds `busy`."""
        started_at = time.monotonic()
        is_shelved = run.status in ENDED and run.planned > MOST_MATCHES_ALWAYS_CURRENT
        if not (is_shelved and (computed := shelf.fetch(run))):
            computed = _compute(database, run, is_awaited)
            if is_shelved and (computed.revision, computed.played) == (run.revision, run.played):
                shelf.put(run, computed)
        self.computed, self.computed_at = computed, time.monotonic()
        # However many are watching, ranking a run takes a third of a core at most.
        self.rests_until = self.computed_at + 2 * (self.computed_at - started_at)
        return computed

    def renew_soon(self, database: Engine, run: StoredRun) -> None:
        def renew() -> None:
            try:
                self.renew(database, run, is_awaited=False)
            except Exception as error:
                logger.warning("The leaderboard of %s was not refreshed: %s", run.league, error)
                self.rests_until = time.monotonic() + _RETRY_SECONDS
            finally:
                self.busy.release()

        if time.monotonic() > self.rests_until and self.busy.acquire(blocking=False):
            threading.Thread(target=renew, daemon=True).start()


class Cache:
    def __init__(self) -> None:
        self._entries: OrderedDict[tuple[Engine, int], _Entry] = OrderedDict()
        self._changing = threading.Lock()

    def get(self, database: Engine, run: StoredRun) -> Computed:
        """Up to date with `run`, unless that is large and being played: then it may lag."""
        entry = self._entry(database, run.id)
        if ready := entry.ready(run):
            if not ready.covers(run):
                entry.renew_soon(database, run)
            return ready
        with entry.busy:
            return entry.ready(run) or entry.renew(database, run, is_awaited=True)

    def prepare(self, database: Engine, run: StoredRun, *, yields: bool) -> None:
        """Compute it before anybody asks. If it `yields`, matches get the processor first."""
        entry = self._entry(database, run.id)
        with entry.busy:
            ready = entry.ready(run) or entry.renew(database, run, is_awaited=not yields)
        ready.leaderboard(run)  # unpacks it

    def _entry(self, database: Engine, run_id: int) -> _Entry:
        with self._changing:
            entry = self._entries.setdefault((database, run_id), _Entry())
            self._entries.move_to_end((database, run_id))
            while len(self._entries) > 1 and self._is_too_full():
                self._entries.popitem(last=False)
            return entry

    def _is_too_full(self) -> bool:
        size = sum(each.computed.size for each in self._entries.values() if each.computed)
        return len(self._entries) > _MOST_RUNS or size > _MOST_BYTES


def _compute(database: Engine, run: StoredRun, is_awaited: bool) -> Computed:
    if is_awaited and run.planned <= _MOST_MATCHES_IN_PROCESS:
        return compute(database, run.id)
    return compute_apart(database, run.id, 0 if is_awaited else _NICENESS)


def _may_lag(run: StoredRun) -> bool:
    is_large = run.planned > MOST_MATCHES_ALWAYS_CURRENT
    return is_large and run.status in ACTIVE and run.played < run.planned
