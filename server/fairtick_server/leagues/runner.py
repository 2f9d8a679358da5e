"""Playing whatever a run has no result for."""

import logging
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy import Engine

from fairtick import chance
from fairtick.errors import FairtickError
from fairtick_games import RULES_VERSION
from fairtick_server.leagues import runs
from fairtick_server.leagues.environment import describe_environment
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.matches.store import Unplayed, store_attempts, unplayed_matches
from fairtick_server.playing.play import play_match
from fairtick_server.playing.slots import Slots
from fairtick_server.playing.spec import MatchRecord, MatchSpec
from fairtick_server.storage.database import data_folder

MAX_ATTEMPTS = 3
POLL_SECONDS = 0.2

logger = logging.getLogger(__name__)

Progress = Callable[[int], None]


def play_run(
    database: Engine,
    run: StoredRun,
    executor: Executor,
    workers: int,
    *,
    progress: Progress = lambda played: None,
    stop: threading.Event | None = None,
) -> None:
    """Play to the end, or until `stop` is set. The caller must be the database's one runner."""
    if run.rules_version != RULES_VERSION:
        raise FairtickError(f"The games' rules have changed since {run.league!r} was launched.")
    environments = [*run.environments]
    if (environment := describe_environment(workers)) not in environments:
        environments.append(environment)
    runs.set_status(database, run, "running", environments=environments)

    specify = _specifier(database, run)
    waiting = deque(unplayed_matches(database, run.id))
    played = run.planned - len(waiting)
    playing: dict[Future[MatchRecord], Unplayed] = {}
    faults: Counter[int] = Counter()
    while waiting or playing:
        if stop and stop.is_set():
            return
        # Some are kept queued, so that no worker waits for the database.
        while waiting and len(playing) < 4 * workers:
            match = waiting.popleft()
            playing[executor.submit(play_match, specify(match))] = match

        attempts: dict[int, MatchRecord | str] = {}
        for future in wait(playing, POLL_SECONDS, FIRST_COMPLETED).done:
            match = playing.pop(future)
            if error := future.exception():
                logger.warning("Match %d of %s is void: %s", match.id, run.league, error)
                faults[match.id] += 1
                if faults[match.id] < MAX_ATTEMPTS:
                    waiting.append(match)
            attempts[match.id] = str(error) if error else future.result()
        played += store_attempts(database, run.id, attempts)
        progress(played)
    runs.set_status(database, run, "finished" if played == run.planned else "incomplete")


def play_or_follow(database: Engine, run_id: int, workers: int, progress: Progress) -> StoredRun:
    """Play a run here, or watch it while another runner is active. An interruption pauses it."""
    while True:
        with _being_the_runner() as is_runner:
            run = runs.get_run(database, run_id)
            progress(run.played)
            if run.status not in runs.ACTIVE:
                return run
            if is_runner:
                with _pausing_on_failure(database, run), Slots(workers) as slots:
                    play_run(database, run, slots, workers, progress=progress)
                continue
        time.sleep(POLL_SECONDS)


def another_runner_is_active() -> bool:
    with _being_the_runner() as is_runner:
        return not is_runner


def play_queue(database: Engine, workers: int, stop: threading.Event) -> None:
    """Play every run that is queued, or was cut off, until `stop` is set: the server's runner."""
    while not stop.is_set():
        with _being_the_runner() as is_runner:
            while is_runner and not stop.wait(POLL_SECONDS):
                try:
                    _play_next(database, workers, stop)
                except Exception:
                    logger.exception("The league runner failed.")
                    stop.wait(5)
        stop.wait(POLL_SECONDS)


def _play_next(database: Engine, workers: int, stop: threading.Event) -> None:
    if run := runs.next_active_run(database):
        logger.info("Playing run %d of %s.", run.run, run.league)
        with _pausing_on_failure(database, run), Slots(workers) as slots:
            play_run(database, run, slots, workers, stop=stop)


@contextmanager
def _being_the_runner() -> Iterator[bool]:
    """Take the runner's lock if it is free. The system releases it when its holder dies."""
    lock = FileLock(data_folder() / "runner.lock")
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


@contextmanager
def _pausing_on_failure(database: Engine, run: StoredRun) -> Iterator[None]:
    """A paused run waits to be launched again; no server takes it up unasked."""
    try:
        yield
    except BaseException:
        runs.set_status(database, run, "paused")
        raise


def _specifier(database: Engine, run: StoredRun) -> Callable[[Unplayed], MatchSpec]:
    entrants, levels = runs.entrants_of(database, run), runs.levels_of(database, run)
    secret = chance.secret_of(run.seed)

    def specify(match: Unplayed) -> MatchSpec:
        level, weights = levels[match.level_id], tuple(match.weights or ())
        return MatchSpec(
            level=level,
            agents=tuple(entrants[each] for each in match.entrant_ids),
            conditions=run.conditions,
            key=chance.match_key(secret, level.game, level.level, match.repeat, weights),
            weights=weights or None,
        )

    return specify
