"""Playing whatever a run has no result for."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager

from sqlalchemy import Engine

from fairtick.errors import FairtickError
from fairtick.protocol import CountedClock
from fairtick_games import RULES_VERSION
from fairtick_server.leagues import runs
from fairtick_server.leagues.backlog import Backlog, Turns
from fairtick_server.leagues.environment import describe_environment
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.matches.store import Unplayed, store_attempts
from fairtick_server.playing.play import play_match
from fairtick_server.playing.slots import Slots
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.storage.locks import holding_lock

POLL_SECONDS = 0.2

logger = logging.getLogger(__name__)

Progress = Callable[[int], None]


class Runner:
    """Hands the matches of any number of runs to an executor; the runs take turns.

    Whoever makes one must be the database's one runner.
    """

    def __init__(self, database: Engine, executor: Executor, workers: int) -> None:
        self._database, self._executor, self._workers = database, executor, workers
        self._backlogs: dict[int, Backlog] = {}
        self._turns = Turns()
        self._playing: dict[Future[MatchRecord], tuple[Backlog, Unplayed]] = {}

    def advance(self, active: list[StoredRun]) -> bool:
        """Play these runs for a moment. Returns False once there is nothing to do or wait for."""
        backlogs = {}
        for run in active:
            # Or one run that cannot be read would hold up all the others.
            with _pausing_on_failure(self._database, run):
                backlogs[run.id] = self._backlog_of(run)
        self._backlogs = backlogs
        deadline = time.monotonic() + POLL_SECONDS
        while True:
            self._dispatch()
            if not self._playing or time.monotonic() >= deadline:
                break
            self._collect(deadline - time.monotonic())
        busy = {backlog.run.id for backlog, _ in self._playing.values()}
        for run_id, backlog in self._backlogs.items():
            if not backlog and run_id not in busy:
                runs.conclude(self._database, run_id, backlog.run.revision)
        return bool(self._backlogs or self._playing)

    def _backlog_of(self, run: StoredRun) -> Backlog:
        if run.rules_version != RULES_VERSION:
            raise FairtickError(f"The games' rules have changed since {run.league!r} was launched.")
        backlog = self._backlogs.get(run.id)
        if backlog is None or run.status == "queued":
            logger.info("Playing run %d of %s.", run.run, run.league)
            environment = describe_environment(self._workers)
            new = [] if environment in run.environments else [environment]
            runs.start(self._database, run, run.environments + new)
            backlog = Backlog(self._database, run)
        elif backlog.run.revision == run.revision:
            return backlog
        backlog.load(run, skipping={match.id for _, match in self._playing.values()})
        return backlog

    def _dispatch(self) -> None:
        # Counted matches are so short that some are kept queued, lest a worker wait for the
        # database. Real-time ones are not, so that a pause or a new submission is heeded soon.
        clocks = (backlog.run.conditions.clock for backlog in self._backlogs.values())
        depth = 4 if all(isinstance(clock, CountedClock) for clock in clocks) else 1
        while len(self._playing) < depth * self._workers and any(self._backlogs.values()):
            waiting = (run_id for run_id, backlog in self._backlogs.items() if backlog)
            backlog = self._backlogs[self._turns.next(waiting)]
            match, spec = backlog.take()
            self._playing[self._executor.submit(play_match, spec)] = backlog, match

    def _collect(self, seconds: float) -> None:
        attempts: dict[int, dict[int, MatchRecord | str]] = {}
        for future in wait(self._playing, seconds, FIRST_COMPLETED).done:
            backlog, match = self._playing.pop(future)
            run = backlog.run
            if error := future.exception():
                logger.warning("Match %d of %s is void: %s", match.id, run.league, error)
                # A run that was paused and resumed meanwhile has a new backlog.
                self._backlogs.get(run.id, backlog).retry(match)
            attempts.setdefault(run.id, {})[match.id] = str(error) if error else future.result()
        for run_id, ended in attempts.items():
            store_attempts(self._database, run_id, ended)


def play_run(
    database: Engine,
    run: StoredRun,
    executor: Executor,
    workers: int,
    progress: Progress = lambda played: None,
) -> None:
    """Play one run until it ends, or someone pauses or cancels it."""
    runner = Runner(database, executor, workers)
    while runner.advance([run] if run.status in runs.ACTIVE else []):
        run = runs.get_run(database, run.id)
        progress(run.played)


def play_or_follow(database: Engine, run_id: int, workers: int, progress: Progress) -> StoredRun:
    """Play a run here, or watch it while another runner is active. An interruption pauses it."""
    while True:
        with holding_lock("runner") as is_runner:
            run = runs.get_run(database, run_id)
            progress(run.played)
            if run.status not in runs.ACTIVE:
                return run
            if is_runner:
                with _pausing_on_failure(database, run), Slots(workers) as slots:
                    play_run(database, run, slots, workers, progress)
                continue
        time.sleep(POLL_SECONDS)


def another_runner_is_active() -> bool:
    with holding_lock("runner") as is_runner:
        return not is_runner


def play_queue(database: Engine, workers: int, stop: threading.Event) -> None:
    """Play every run that is queued, or was cut off, until `stop` is set: the server's runner."""
    while not stop.is_set():
        with holding_lock("runner") as is_runner:
            while is_runner and not stop.wait(POLL_SECONDS):
                try:
                    _play_active(database, workers, stop)
                except Exception:
                    logger.exception("The league runner failed.")
                    stop.wait(5)
        stop.wait(POLL_SECONDS)


def _play_active(database: Engine, workers: int, stop: threading.Event) -> None:
    if runs.active_runs(database):
        with Slots(workers) as slots:
            runner = Runner(database, slots, workers)
            while not stop.is_set() and runner.advance(runs.active_runs(database)):
                pass


@contextmanager
def _pausing_on_failure(database: Engine, run: StoredRun) -> Iterator[None]:
    """A paused run waits to be resumed; no server takes it up unasked."""
    try:
        yield
    except BaseException:
        runs.set_status(database, run, "paused")
        raise
