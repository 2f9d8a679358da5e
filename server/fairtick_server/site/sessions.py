"""Who has signed in. A browser holds only a random id, so no token ever rests in one."""

import secrets
import time
from collections.abc import Callable
from typing import NamedTuple

COOKIE = "fairtick_session"
LIFETIME_SECONDS = 24 * 3600
MAX_PER_TOKEN = 10


class _Session(NamedTuple):
    token: str
    ends_at: float


class Sessions:
    """They are kept in memory, and end with the server. Use it from one event loop."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._open: dict[str, _Session] = {}

    def open(self, token: str) -> str:
        """Past the limit, the oldest of this token's sessions ends: never somebody else's."""
        self._open = {key: each for key, each in self._open.items() if each.ends_at > self._now()}
        own = [key for key, each in self._open.items() if each.token == token]
        if len(own) >= MAX_PER_TOKEN:
            self.close(own[0])
        key = secrets.token_urlsafe(32)
        self._open[key] = _Session(token, self._now() + LIFETIME_SECONDS)
        return key

    def token_of(self, key: str) -> str | None:
        session = self._open.get(key)
        return session.token if session and session.ends_at > self._now() else None

    def close(self, key: str) -> None:
        self._open.pop(key, None)
