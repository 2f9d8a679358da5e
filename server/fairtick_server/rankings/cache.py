"""Keeping computed leaderboards, so that any number of viewers cost one computation."""

import logging
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field

from sqlalchemy import Engine

from fairtick_server.leagues.runs import ACTIVE, StoredRun
from fairtick_server.rankings.computing import Computed, compute, compute_apart

MOST_MATCHES_ALWAYS_CURRENT = 2000
MOST_SECONDS_BEHIND = 300
_MOST_RUNS = 64
_MOST_BYTES = 64_000_000

logger = logging.getLogger(__name__)


@dataclass
class _Entry:
    computed: Computed | None = None
    computed_at: float = 0
    rests_until: float = 0
    busy: threading.Lock = field(default_factory=threading.Lock)

    def current(self, run: StoredRun) -> Computed | None:
        """Results only go with a new revision, so these pairs only ever rise."""
        kept = self.computed
        return kept if kept and (kept.revision, kept.played) >= (run.revision, run.played) else None

    def keep(self, computed: Computed, started_at: float) -> Computed:
        self.computed, self.computed_at = computed, time.monotonic()
        # However many are watching, ranking a run takes a third of a core at most.
        self.rests_until = self.computed_at + 2 * (self.computed_at - started_at)
        return computed


class Cache:
    def __init__(self) -> None:
        self._entries: OrderedDict[tuple[Engine, int], _Entry] = OrderedDict()
        self._changing = threading.Lock()
        self._refreshing = threading.Lock()

    def get(self, database: Engine, run: StoredRun) -> Computed:
        """Up to date with `run`, unless that is large and being played: then it may lag."""
        entry = self._entry(database, run.id)
        if current := entry.current(run):
            return current
        is_recent = time.monotonic() < entry.computed_at + MOST_SECONDS_BEHIND
        if entry.computed and is_recent and _may_lag(run):
            if time.monotonic() > entry.rests_until and self._refreshing.acquire(blocking=False):
                arguments = (entry, database, run)
                threading.Thread(target=self._refresh, args=arguments, daemon=True).start()
            return entry.computed
        with entry.busy:
            started_at = time.monotonic()
            return entry.current(run) or entry.keep(compute(database, run.id), started_at)

    def _refresh(self, entry: _Entry, database: Engine, run: StoredRun) -> None:
        started_at = time.monotonic()
        try:
            computed = compute_apart(database, run.id)
            with entry.busy:
                if entry.computed_at < started_at:  # or a viewer who could not wait has a newer one
                    entry.keep(computed, started_at)
        except Exception as error:
            logger.warning("The leaderboard of %s was not refreshed: %s", run.league, error)
            entry.rests_until = time.monotonic() + 10
        finally:
            self._refreshing.release()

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


def _may_lag(run: StoredRun) -> bool:
    is_large = run.planned > MOST_MATCHES_ALWAYS_CURRENT
    return is_large and run.status in ACTIVE and run.played < run.planned
