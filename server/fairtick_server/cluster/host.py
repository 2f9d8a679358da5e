"""Sharing one machine's cores among all the workers on it."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

from fairtick_server.containers.claims import run_folder
from fairtick_server.system import allowed_cores

_POLL_SECONDS = 0.002
_LONGEST_POLL_SECONDS = 0.05


@contextmanager
def taking_turn(cores: int) -> Iterator[None]:
    """Wait until that many cores, or all, are free of other workers' matches, and keep them so.

    Each `dask worker` takes the whole machine for its own. Two of them would otherwise play twice
    as many matches as there are cores, and make agents late.
    """
    folder = run_folder()
    allowed = allowed_cores()
    wanted = min(cores, len(allowed))
    with ExitStack() as held:
        # One gathers at a time, so that narrow matches cannot starve a wide one. Workers that
        # have been given different cores do not wait for each other.
        with (folder / f"turnstile-{allowed[0]}.lock").open("a") as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            pause = _POLL_SECONDS
            while True:
                free = (core for core in allowed if _lock(held, folder / f"turn-{core}.lock"))
                if len(list(islice(free, wanted))) == wanted:
                    break
                held.close()
                time.sleep(pause)
                pause = min(1.5 * pause, _LONGEST_POLL_SECONDS)
        yield


def _lock(held: ExitStack, path: Path) -> bool:
    with ExitStack() as attempt:
        try:
            fcntl.flock(attempt.enter_context(path.open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        held.push(attempt.pop_all())
    return True
