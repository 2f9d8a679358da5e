"""Being a database's one runner: taking the lock, giving it up, and outlasting outages."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Engine

from fairtick_server.leagues import runs
from fairtick_server.leagues.pools import PoolError, Venue
from fairtick_server.leagues.runner import POLL_SECONDS, Runner
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.storage.errors import StorageError, UnreachableError
from fairtick_server.storage.locks import JobLock, holding_job

OUTAGE_SECONDS = 120
"""How long a command waits for a database or a scheduler that has gone away. A server waits on."""
_RETRY_SECONDS = 1
_LONGEST_RETRY_SECONDS = 30
_HANDOVER_SECONDS = 5 * POLL_SECONDS
_JOB = "runner"

logger = logging.getLogger(__name__)

Progress = Callable[[int], None]


def another_runner_is_active(database: Engine) -> bool:
    with holding_job(database, _JOB) as lock:
        return not lock


def play_or_follow(database: Engine, run_id: int, venue: Venue, progress: Progress) -> StoredRun:
    """Play a run here, or watch it while another runner is active, until it ends or is stopped."""
    return _Command(database, run_id, venue, progress).see_through()


class _Command:
    def __init__(self, database: Engine, run_id: int, venue: Venue, progress: Progress) -> None:
        self._database, self._run_id = database, run_id
        self._venue, self._progress = venue, progress
        self._is_first_look = True
        self._has_played = False
        self._gives_up_at: float | None = None

    def see_through(self) -> StoredRun:
        while True:
            try:
                if run := self._take_turn():
                    return run
                time.sleep(POLL_SECONDS)
            except (UnreachableError, PoolError) as error:
                self._outlast(error)
            self._is_first_look = False

    def _take_turn(self) -> StoredRun | None:
        """Returns the run once it is no longer active."""
        with holding_job(self._database, _JOB) as lock:
            if (run := self._look()).status not in runs.ACTIVE:
                return run
            if not lock:
                self._gives_up_at = None
                return None
            try:
                self._play(lock)
            except (UnreachableError, PoolError):
                raise
            except BaseException:
                self._pause()
                raise
            return None if (run := self._look()).status in runs.ACTIVE else run

    def _play(self, lock: JobLock) -> None:
        if not self._is_first_look:
            time.sleep(_HANDOVER_SECONDS)
        with self._venue.open() as pool:
            runner = Runner(self._database, pool)
            while lock.is_held():
                run = self._look()
                if not runner.advance([run] if run.status in runs.ACTIVE else []):
                    return
                self._has_played, self._gives_up_at = True, None

    def _look(self) -> StoredRun:
        run = runs.get_run(self._database, self._run_id)
        self._progress(run.played)
        return run

    def _outlast(self, error: UnreachableError | PoolError) -> None:
        if isinstance(error, PoolError) and not self._has_played:  # likely a wrong address
            self._gives_up_at = time.monotonic()
        elif self._gives_up_at is None:
            logger.warning("%s\nWaiting up to %d s for it to be back.", error, OUTAGE_SECONDS)
            self._gives_up_at = time.monotonic() + OUTAGE_SECONDS
        if time.monotonic() >= self._gives_up_at:
            self._pause()
            raise error
        time.sleep(_RETRY_SECONDS)

    def _pause(self) -> None:
        """So that no server takes the run up unasked. On a full disk even this may fail."""
        with suppress(StorageError):
            runs.set_status(self._database, runs.get_run(self._database, self._run_id), "paused")


def play_queue(database: Engine, venue: Venue, stop: threading.Event) -> None:
    """Play every run that is queued, or was cut off, until `stop` is set: the server's runner."""
    pause = 0.0
    while not stop.wait(pause):
        began = time.monotonic()
        try:
            with holding_job(database, _JOB) as lock:
                # A runner whose lock Postgres has just dropped needs a moment to find that out.
                if lock and not (pause and stop.wait(_HANDOVER_SECONDS)):
                    _play_while_held(database, venue, lock, stop)
            pause = POLL_SECONDS
        except Exception as error:
            # A full disk shows only once a match has been played for nothing: so try ever less.
            is_new = time.monotonic() - began > _LONGEST_RETRY_SECONDS
            is_cheap = isinstance(error, UnreachableError)
            longer = min(2 * max(pause, _RETRY_SECONDS), _LONGEST_RETRY_SECONDS)
            pause = _RETRY_SECONDS if is_new or is_cheap else longer
            is_known = isinstance(error, StorageError | PoolError)
            logger.error(
                "Leagues are held up, and will be tried again in %d s. %s",
                *(pause, error),
                exc_info=not is_known,
            )


def _play_while_held(database: Engine, venue: Venue, lock: JobLock, stop: threading.Event) -> None:
    def is_on_duty() -> bool:
        return not stop.is_set() and lock.is_held()

    while is_on_duty():
        if runs.active_runs(database):
            with venue.open() as pool:
                runner = Runner(database, pool)
                while is_on_duty() and runner.advance(runs.active_runs(database)):
                    pass
        stop.wait(POLL_SECONDS)
