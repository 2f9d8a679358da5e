"""Locks on the data folder, for the jobs that one process does at a time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from fairtick_games import home


@contextmanager
def holding_lock(job: str) -> Iterator[bool]:
    """Take the lock for a job, if it is free. The system releases it when its holder dies."""
    lock = FileLock(home() / f"{job}.lock")
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()
