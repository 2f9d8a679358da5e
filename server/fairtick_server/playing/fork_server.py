"""Where agents' processes come from. It imports little, so that a command can start it first."""

import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.context import SpawnContext
from typing import cast

from fairtick_server.system import IS_LINUX

# Forking a warm server takes milliseconds where a new Python with Numba takes a second. Forking
# the referee itself would hand the agent the match's key. On macOS, no fork is safe.
PROCESSES = cast(SpawnContext, multiprocessing.get_context("forkserver" if IS_LINUX else "spawn"))


def start_fork_server() -> None:
    """Have it warm up in the background, unless it is running already."""
    if not IS_LINUX:
        return
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(["__main__", "fairtick_server.playing.preload"])
    try:
        forkserver.ensure_running()
    except OSError as error:  # a socket's path has about 100 bytes at most
        from fairtick.errors import FairtickError

        raise FairtickError(
            f"Agents cannot be started: {error}. Name a short, writable folder in TMPDIR."
        ) from None


@contextmanager
def starting_early() -> Iterator[None]:
    """For a command that has no other child: the server warms up while the block runs.

    After an error it is killed, or it would go on compiling once the command had ended.
    """
    start_fork_server()
    try:
        yield
    except BaseException:
        import psutil

        for child in psutil.Process().children():
            with suppress(psutil.Error):
                child.kill()
        raise
