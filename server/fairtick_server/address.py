"""How the commands on a server's machine find out where it listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fairtick_games import home
from fairtick_server.storage.locks import holding_lock


@contextmanager
def publishing(url: str) -> Iterator[None]:
    """If another server runs on the same data, its address stands."""
    with holding_lock("server") as is_first:
        if is_first:
            _path().write_text(url)
        yield


def running_server() -> str | None:
    """Never that of one that died, whose port another user may have taken."""
    if not _path().exists():
        return None
    with holding_lock("server") as is_dead:
        return None if is_dead else _path().read_text()


def _path() -> Path:
    return home() / "server.url"
