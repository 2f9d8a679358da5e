"""One seat's clock. It never reads the time: every instant is passed in, in seconds."""

import math
from typing import Literal, NamedTuple

from fairtick.protocol import ClockRules

ClockName = Literal["standard", "gvgai", "ptsp2013"]

CLOCKS: dict[ClockName, ClockRules] = {
    "standard": ClockRules(bank_ms=2000),
    "gvgai": ClockRules(limit_ms=50),
    "ptsp2013": ClockRules(limit_ms=120),
}


class Reading(NamedTuple):
    charged_ms: float
    late: bool
    expired: bool
    stalled_ms: float
    excused: bool
    """On time only because a stall does not count."""


class SeatClock:
    def __init__(self, rules: ClockRules) -> None:
        self._rules = rules
        self._allowance_ms = rules.setup_ms + rules.move_ms
        self._started_at: float | None = None
        self._stalled_ms = self._hindered_ms = 0.0
        self.bank_ms = rules.bank_ms

    def start(self, now: float) -> None:
        """Start the move. A clock that is running already runs on."""
        if self._started_at is None:
            self._started_at = now

    def note_stall(self, seconds: float, ended_at: float) -> None:
        """Leave the part of a host stall that fell in this move out of its verdict."""
        self._stalled_ms += self._within_move_ms(seconds, ended_at)

    def note_hindrance(self, seconds: float, ended_at: float) -> None:
        """Likewise for time in which another seat kept the referee from this one.

        It is no stall, or a seat could void the matches that it is losing.
        """
        self._hindered_ms += self._within_move_ms(seconds, ended_at)

    def _within_move_ms(self, seconds: float, ended_at: float) -> float:
        if self._started_at is None:
            return 0.0
        unexcused_ms = (ended_at - self._started_at) * 1000 - self._stalled_ms - self._hindered_ms
        return max(0.0, min(seconds * 1000, unexcused_ms))

    @property
    def expires_at(self) -> float:
        """When silence disqualifies; never, while the clock stands."""
        if self._started_at is None:
            return math.inf
        excused_ms = self._stalled_ms + self._hindered_ms
        allowed_ms = self._allowance_ms + excused_ms + self._overtime_left_ms
        return self._started_at + allowed_ms / 1000

    def stop(self, now: float) -> Reading:
        """End the move, and take any overtime out of the bank."""
        started_at = now if self._started_at is None else self._started_at
        charged_ms = round((now - started_at) * 1000, 3)
        stalled_ms, self._stalled_ms = round(self._stalled_ms, 3), 0.0
        own_ms, self._hindered_ms = charged_ms - self._hindered_ms, 0.0
        overtime_ms = max(0.0, own_ms - stalled_ms - self._allowance_ms)
        excused = own_ms > self._allowance_ms and not overtime_ms
        expired = overtime_ms > self._overtime_left_ms
        if self.bank_ms is not None:
            self.bank_ms = max(0.0, round(self.bank_ms - overtime_ms, 3))
            expired = self.bank_ms == 0
        self._started_at = None
        self._allowance_ms = self._rules.move_ms
        return Reading(charged_ms, overtime_ms > 0, expired, stalled_ms, excused)

    @property
    def overtime_rule(self) -> str:
        """What a seat whose clock expired has done."""
        if self._rules.bank_ms is not None:
            return f"used up its {self._rules.bank_ms:g} ms of overtime"
        return f"went over the limit of {self._rules.limit_ms:g} ms"

    @property
    def _overtime_left_ms(self) -> float:
        if self.bank_ms is not None:
            return self.bank_ms
        return (self._rules.limit_ms or math.inf) - self._rules.move_ms
