"""Noticing when the host stands still: time in which neither the referee nor an agent could run."""

import asyncio
import time
from collections.abc import Callable, Sequence

BEAT_SECONDS = 0.002
LEAST_STALL_SECONDS = 0.003  # a timer that is less late than this is the scheduler's routine

Seconds = Callable[[], float]


class StallWatch:
    """Keeps a timer beating. When it is late, whatever CPU time does not explain is a stall.

    So an agent whose own threads keep the referee waiting gains nothing.
    """

    def __init__(
        self,
        agents_cpu: Sequence[Seconds],
        on_stall: Callable[[int, float, float], object],
        *,
        now: Seconds = time.perf_counter,
        own_cpu: Seconds = time.thread_time,
    ) -> None:
        """`on_stall` gets a seat's index, the stall's length and the instant at which it ended."""
        self._agents_cpu = agents_cpu
        self._on_stall = on_stall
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
            for index, (before, after) in enumerate(zip(self._used, used, strict=True)):
                unexplained = now - self._seen_at - (after - before)
                if unexplained > BEAT_SECONDS:
                    self._on_stall(index, unexplained, now)
        self._seen_at, self._used = now, used

    def _cpu_by_seat(self) -> list[float]:
        own = self._own_cpu()
        return [own + agent_cpu() for agent_cpu in self._agents_cpu]
