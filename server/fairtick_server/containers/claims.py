"""What a match holds on this machine: cores, and a folder for each container.

Both are held by file locks, which the system releases when their holder dies.
"""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

from filelock import FileLock, Timeout

from fairtick_server.containers.engine import Engine, EngineError
from fairtick_server.containers.sandbox import remove_container

FOLDER_VARIABLE = "FAIRTICK_RUN_FOLDER"
_PREFIX = "fairtick-match-"
_POLL_SECONDS = 0.05


def run_folder() -> Path:
    """Shared by all of a user's Fairtick processes. The engine must see it at the same path."""
    default = Path(tempfile.gettempdir(), f"fairtick-{os.getuid()}")
    folder = Path(os.environ.get(FOLDER_VARIABLE) or default).absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise EngineError(f"{folder} is another user's. Name one of yours in {FOLDER_VARIABLE}.")
    return folder


@contextmanager
def claiming_cores(count: int) -> Iterator[list[int]]:
    """Wait for cores that no other match has, and keep this process on them meanwhile.

    A referee on its agent's core sees the stalls that the agent suffers, and whatever work the
    agent makes for it is done in the agent's own time. Where the machine has fewer cores than
    `count`, they are shared, and named more than once.
    """
    if not count:
        yield []
        return
    allowed = os.sched_getaffinity(0)
    wanted = min(count, len(allowed))
    with ExitStack() as locks:
        while len(cores := _lock_cores(locks, allowed, wanted)) < wanted:
            locks.close()  # or two matches could each wait for the other's core
            time.sleep(_POLL_SECONDS)
        os.sched_setaffinity(0, cores)
        try:
            yield list(islice(cycle(cores), count))
        finally:
            os.sched_setaffinity(0, allowed)


def _lock_cores(locks: ExitStack, allowed: set[int], count: int) -> list[int]:
    cores: list[int] = []
    for core in sorted(allowed, reverse=True):  # the first core has most of the interrupts
        if len(cores) < count:
            with suppress(Timeout):
                locks.enter_context(FileLock(run_folder() / f"core-{core}.lock", blocking=False))
                cores.append(core)
    return cores


@contextmanager
def container_folder(engine: Engine) -> Iterator[Path]:
    """A new folder. At the end it is removed, and so is the container that has its name."""
    folder = run_folder() / f"{_PREFIX}{secrets.token_hex(6)}"
    with ExitStack() as stack:
        with _listing_lock():
            folder.mkdir(mode=0o700)
            stack.enter_context(FileLock(folder / "lock"))
        stack.callback(_remove, engine, folder)
        yield folder


def remove_leftovers(engine: Engine) -> int:
    """Remove the containers and folders whose holders are dead, and return their number."""
    removed = 0
    with _listing_lock():
        for folder in run_folder().glob(f"{_PREFIX}*"):
            with suppress(Timeout, FileNotFoundError), FileLock(folder / "lock", blocking=False):
                _remove(engine, folder)
                removed += 1
    return removed


def _listing_lock() -> FileLock:
    """So that a folder that is new, and not locked yet, is never taken for a leftover."""
    return FileLock(run_folder() / "folders.lock")


def _remove(engine: Engine, folder: Path) -> None:
    try:
        remove_container(engine, folder.name)
    finally:
        for part in folder.glob("*/"):
            shutil.rmtree(part, ignore_errors=True)
    # Not reached while the engine is down: the empty folder then marks a leftover.
    shutil.rmtree(folder, ignore_errors=True)
