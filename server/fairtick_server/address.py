"""How the commands on a server's machine find out where it listens."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from fairtick_games import home


@contextmanager
def publishing(url: str) -> Iterator[None]:
    """If another server runs on the same data, its address stands."""
    with ExitStack() as held:
        with suppress(Timeout):
            held.enter_context(_lock())
            _path().write_text(url)
        yield


def running_server() -> str | None:
    """Never that of one that died, whose port another user may have taken."""
    if not _path().exists():
        return None
    with suppress(Timeout), _lock():
        return None
    return _path().read_text()


def _lock() -> FileLock:
    # Not one of storage's locks, whose imports would slow every command that asks a server.
    return FileLock(home() / "server.lock", blocking=False)


def _path() -> Path:
    return home() / "server.url"
