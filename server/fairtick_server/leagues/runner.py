"""Playing whatever a run has no result for."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple

from sqlalchemy import Engine

from fairtick.errors import FairtickError
from fairtick.protocol import CountedClock
from fairtick_games import RULES_VERSION
from fairtick_server.leagues import runs
from fairtick_server.leagues.backlog import Backlog, Turns
from fairtick_server.leagues.pools import Pool, WithdrawnError
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.matches.store import Unplayed, store_attempts
from fairtick_server.playing.play import play_match
from fairtick_server.playing.slots import cores_of
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.storage.errors import StorageError

POLL_SECONDS = 0.2
_GATHER_SECONDS = 0.05

logger = logging.getLogger(__name__)


class _Playing(NamedTuple):
    backlog: Backlog
    match: Unplayed
    cores: int


class Runner:
    """Hands the matches of any number of runs to a pool; the runs take turns.

    Whoever makes one must be the database's one runner. After any error, make a new one: only
    the database knows then what has been stored.
    """

    def __init__(self, database: Engine, pool: Pool) -> None:
        self._database, self._pool = database, pool
        self._backlogs: dict[int, Backlog] = {}
        self._turns = Turns()
        self._playing: dict[Future[MatchRecord], _Playing] = {}
        self._busy_cores = self._pace = 0
        self._ended: SimpleQueue[Future[MatchRecord]] = SimpleQueue()

    def advance(self, active: list[StoredRun]) -> bool:
        """Play these runs for a moment. Returns False once there is nothing to do or wait for."""
        backlogs = {}
        for run in active:
            with self._pausing_if_unreadable(run):
                backlogs[run.id] = self._backlog_of(run)
            self._note_environments(run)
        self._backlogs = backlogs
        deadline, ended = time.monotonic() + POLL_SECONDS, 0
        while True:
            self._dispatch()
            seconds = deadline - time.monotonic()
            if seconds <= 0 or not (self._playing or any(backlogs.values())):
                break
            ended += self._collect(seconds)
        self._pace = ended
        busy = {each.backlog.run.id for each in self._playing.values()}
        for run_id, backlog in backlogs.items():
            if not backlog and run_id not in busy:
                runs.conclude(self._database, run_id, backlog.run.revision)
        return bool(backlogs or self._playing)

    @contextmanager
    def _pausing_if_unreadable(self, run: StoredRun) -> Iterator[None]:
        """Or one such run would hold up all the others."""
        try:
            yield
        except StorageError:
            raise
        except Exception:
            runs.set_status(self._database, run, "paused")
            raise

    def _backlog_of(self, run: StoredRun) -> Backlog:
        if run.rules_version != RULES_VERSION:
            raise FairtickError(f"The games' rules have changed since {run.league!r} was launched.")
        backlog = self._backlogs.get(run.id)
        if backlog is None or run.status == "queued":
            logger.info("Playing run %d of %s.", run.run, run.league)
            runs.start(self._database, run)
            backlog = Backlog(self._database, run)
        elif backlog.run.revision == run.revision:
            return backlog
        backlog.load(run, skipping={each.match.id for each in self._playing.values()})
        return backlog

    def _note_environments(self, run: StoredRun) -> None:
        if new := [each for each in self._pool.environments if each not in run.environments]:
            runs.set_environments(self._database, run, run.environments + new)

    @property
    def _queues_matches(self) -> bool:
        """Counted matches are so short that some are kept queued, lest a worker wait for the
        database. Real-time ones are not, so that a pause or a new submission is heeded soon.
        """
        clocks = (backlog.run.conditions.clock for backlog in self._backlogs.values())
        return all(isinstance(clock, CountedClock) for clock in clocks)

    def _dispatch(self) -> None:
        room = self._pool.cores
        if room and self._queues_matches:  # with enough to last a moment, at the pace of the last
            room += max(room, self._pace)
        while self._busy_cores < room and any(self._backlogs.values()):
            waiting = (run_id for run_id, backlog in self._backlogs.items() if backlog)
            backlog = self._backlogs[self._turns.next(waiting)]
            match, spec = backlog.take()
            future = self._pool.submit(play_match, spec)
            self._playing[future] = _Playing(backlog, match, cores_of(spec))
            self._busy_cores += cores_of(spec)
            future.add_done_callback(self._ended.put)

    def _collect(self, seconds: float) -> int:
        """Wait for a match to end, and store all that have. Returns their number."""
        attempts: dict[int, dict[int, MatchRecord | str]] = {}
        for future in self._gather(seconds):
            backlog, match, cores = self._playing.pop(future)
            self._busy_cores -= cores
            attempts.setdefault(backlog.run.id, {})[match.id] = self._judge(future, backlog, match)
        try:
            self._dispatch()  # first, so that no core waits for the database
        finally:
            for run_id, ended in attempts.items():
                store_attempts(self._database, run_id, ended)
        return sum(map(len, attempts.values()))

    def _gather(self, seconds: float) -> list[Future[MatchRecord]]:
        futures = []
        with suppress(Empty):
            futures.append(self._ended.get(timeout=seconds))
            # A batch costs little more to store than one match, and a queue keeps the cores busy.
            batch = len(self._playing) // 2 if self._queues_matches else 0
            deadline = time.monotonic() + _GATHER_SECONDS
            while True:
                patience = max(deadline - time.monotonic(), 0) if len(futures) < batch else 0
                futures.append(self._ended.get(timeout=patience))
        return futures

    def _judge(
        self, future: Future[MatchRecord], backlog: Backlog, match: Unplayed
    ) -> MatchRecord | str:
        """The record that stands, or else why the match is void and has been put back."""
        run, error = backlog.run, future.exception()
        if error:
            fault = str(error)
        elif excuse := backlog.excuse(match, future.result()):
            fault = excuse
        else:
            return future.result()
        logger.warning("Match %d of %s is void: %s", match.id, run.league, fault)
        # A run that was paused and resumed meanwhile has a new backlog.
        counts = error is not None and not isinstance(error, WithdrawnError)
        self._backlogs.get(run.id, backlog).retry(match, counts=counts)
        return fault
