"""Noticing when the host stands still: time in which neither the referee nor an agent could run."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence

from fairtick_server.referee.match import Match
from fairtick_server.system import TIMER_SLACK_SECONDS

BEAT_SECONDS = 0.002
LEAST_STALL_SECONDS = 0.003  # a timer that is less late than this is the scheduler's routine
_OVERDUE_SECONDS = BEAT_SECONDS + LEAST_STALL_SECONDS + TIMER_SLACK_SECONDS

Seconds = Callable[[], float]


class StallWatch:
    """Keeps a timer beating. When it is late, whatever CPU time does not explain is a stall.

    So an agent whose own threads keep the referee waiting gains nothing, and nor does it cost
    the other seat anything.

    A seat's neighbour is the server, on that seat's core. What it uses is left out of the seat's
    verdict. That is no stall either, or a visitor could void matches.
    """

    def __init__(
        self,
        agents_cpu: Sequence[Seconds],
        match: Match,
        *,
        neighbours_cpu: Mapping[int, Seconds] | None = None,
        now: Seconds = time.perf_counter,
        own_cpu: Seconds = time.thread_time,
    ) -> None:
        self._agents_cpu = agents_cpu
        self._neighbours_cpu = neighbours_cpu or {}
        self._taken = {index: cpu() for index, cpu in self._neighbours_cpu.items()}
        self._match = match
        self._now = now
        self._own_cpu = own_cpu
        self._seen_at = now()
        self._used = self._cpu_used()
        self._timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._beat)

    def look(self, now: float) -> None:
        """Report a stall that has just ended. Call it before any verdict."""
        if self._neighbours_cpu or now - self._seen_at > _OVERDUE_SECONDS:
            self._sample(now)

    def stop(self) -> None:
        self._timer.cancel()

    def _beat(self) -> None:
        self._sample(self._now())
        self._timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._beat)

    def _sample(self, now: float) -> None:
        used = self._cpu_used()
        own, *agents = (after - before for before, after in zip(self._used, used, strict=True))
        for index, neighbour_cpu in self._neighbours_cpu.items():
            before, self._taken[index] = self._taken[index], neighbour_cpu()
            self._match.note_hindrance(index, self._taken[index] - before, now)
            agents[index] += self._taken[index] - before  # so that it is not excused twice
        # A timer that the referee's own work delayed is no evidence, since agents can make work.
        if (waited := now - self._seen_at - own) > _OVERDUE_SECONDS:
            # Agents run side by side, so the host stood still only while the busiest did.
            stall = waited - max(agents) if waited - max(agents) > BEAT_SECONDS else 0.0
            for index, agent in enumerate(agents):
                if waited - agent > BEAT_SECONDS:
                    self._match.note_stall(index, stall, now)
                    self._match.note_hindrance(index, waited - agent - stall, now)
        self._seen_at, self._used = now, used

    def _cpu_used(self) -> list[float]:
        return [self._own_cpu(), *(agent_cpu() for agent_cpu in self._agents_cpu)]
