"""Noticing when the host stands still: time in which neither the referee nor an agent could run."""

import asyncio
import time
from collections.abc import Callable, Sequence

from fairtick_server.referee.match import Match

BEAT_SECONDS = 0.002
LEAST_STALL_SECONDS = 0.003  # a timer that is less late than this is the scheduler's routine

Seconds = Callable[[], float]


class StallWatch:
    """Keeps a timer beating. When it is late, whatever CPU time does not explain is a stall.

    So an agent whose own threads keep the referee waiting gains nothing, and nor does it cost
    the other seat anything.
    """

    def __init__(
        self,
        agents_cpu: Sequence[Seconds],
        match: Match,
        *,
        now: Seconds = time.perf_counter,
        own_cpu: Seconds = time.thread_time,
    ) -> None:
        self._agents_cpu = agents_cpu
        self._match = match
        self._now = now
        self._own_cpu = own_cpu
        self._seen_at = now()
        self._used = self._cpu_by_seat()
        self._timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._beat)

    def look(self, now: float) -> None:
        """Report a stall that has just ended. Call it before any verdict."""
        if self._is_overdue(now):
            self._sample(now)

    def stop(self) -> None:
        self._timer.cancel()

    def _beat(self) -> None:
        self._sample(self._now())
        self._timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._beat)

    def _is_overdue(self, now: float) -> bool:
        return now - self._seen_at > BEAT_SECONDS + LEAST_STALL_SECONDS

    def _sample(self, now: float) -> None:
        used = self._cpu_by_seat()
        if self._is_overdue(now):
            gap = now - self._seen_at
            idle = [gap - (after - before) for before, after in zip(self._used, used, strict=True)]
            # Agents run side by side, so the host stood still only while the busiest did.
            stall = min(idle) if min(idle) > BEAT_SECONDS else 0.0
            for index, seconds in enumerate(idle):
                if seconds > BEAT_SECONDS:
                    self._match.note_stall(index, stall, now)
                    self._match.note_hindrance(index, seconds - stall, now)
        self._seen_at, self._used = now, used

    def _cpu_by_seat(self) -> list[float]:
        own = self._own_cpu()
        return [own + agent_cpu() for agent_cpu in self._agents_cpu]
