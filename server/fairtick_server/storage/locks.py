"""Locks for the jobs that one process does at a time. A lock is freed when its holder dies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import Connection, Engine

from fairtick_server.storage.errors import StorageError
from fairtick_server.storage.postgres import LOCK_KEY


class JobLock:
    """True if it was taken, and has not been found lost since."""

    def __init__(self, is_taken: bool, confirm: Callable[[], object] = lambda: None) -> None:
        self._is_taken, self._confirm = is_taken, confirm

    def __bool__(self) -> bool:
        return self._is_taken

    def is_held(self) -> bool:
        """Ask the database. Postgres frees a lock when it restarts, or loses the connection.

        A lost lock stays lost, and another process may have it: stop the job, and take it anew.
        """
        if self._is_taken:
            try:
                self._confirm()
            except StorageError:
                self._is_taken = False
        return self._is_taken


@contextmanager
def holding_job(database: Engine, job: str) -> Iterator[JobLock]:
    """Take a database's lock for a job, if it is free. On Postgres it holds across machines.

    Raises `StorageError` if the database cannot be reached.
    """
    if database.dialect.name == "sqlite":
        with _holding(lock_file(database, job)) as is_taken:
            yield JobLock(is_taken)
        return
    with database.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        is_taken = _advisory(connection, "pg_try_advisory_lock", job)
        lock = JobLock(is_taken, lambda: connection.exec_driver_sql("SELECT 1"))
        try:
            yield lock
        finally:
            if is_taken and not connection.invalidated:
                try:
                    _advisory(connection, "pg_advisory_unlock", job)
                except StorageError:
                    connection.invalidate()  # closing it frees the lock too


def lock_file(database: Engine, job: str) -> BaseFileLock:
    """Beside a SQLite file, so that all who open that file share it."""
    path = Path(database.url.database or "").resolve()
    return FileLock(path.with_name(f"{path.stem}-{job}.lock"))


@contextmanager
def _holding(lock: BaseFileLock) -> Iterator[bool]:
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _advisory(connection: Connection, function: str, job: str) -> bool:
    return bool(connection.exec_driver_sql(f"SELECT {function}({LOCK_KEY})", (job,)).scalar())
