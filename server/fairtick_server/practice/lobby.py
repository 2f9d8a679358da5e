"""The open practice matches."""

import secrets
import time
from collections.abc import Callable

from fairtick.protocol import ClockRules
from fairtick_games import Game
from fairtick_server.errors import BusyError
from fairtick_server.referee.live import LiveMatch
from fairtick_server.referee.match import Match

MAX_OPEN_MATCHES = 100
IDLE_SECONDS = 600


class Lobby:
    """Use it from one event loop."""

    def __init__(self, now: Callable[[], float] = time.perf_counter) -> None:
        self._now = now
        self._last_used: dict[LiveMatch, float] = {}
        self._seats: dict[str, tuple[LiveMatch, int]] = {}

    def make_room(self) -> None:
        """Close idle matches and, if need be, one that is over. Raises `BusyError` if full."""
        for live in [each for each in self._last_used if self._is_idle(each)]:
            self.close(live)
        if len(self._last_used) >= MAX_OPEN_MATCHES:
            over = next((each for each in self._last_used if each.match.over), None)
            if over is None:
                raise BusyError(f"{MAX_OPEN_MATCHES} practice matches are open; try again later.")
            self.close(over)

    def open(self, game: Game, clock: ClockRules | None) -> LiveMatch:
        self.make_room()
        live = LiveMatch(Match(game, secrets.token_bytes(32), clock), practice=True, now=self._now)
        self._last_used[live] = self._now()
        self._seats.update({token: (live, index) for index, token in enumerate(live.tokens)})
        return live

    def find_seat(self, token: str) -> tuple[LiveMatch, int] | None:
        seat = self._seats.get(token)
        if seat is None:
            return None
        if self._is_idle(seat[0]):
            self.close(seat[0])
            return None
        self._last_used[seat[0]] = self._now()
        return seat

    def _is_idle(self, live: LiveMatch) -> bool:
        return self._now() - self._last_used[live] > IDLE_SECONDS

    def close(self, live: LiveMatch) -> None:
        live.abandon("expired")  # answers a seat that still waits for the other
        del self._last_used[live]
        for token in live.tokens:
            del self._seats[token]
