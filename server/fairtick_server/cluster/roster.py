"""Which of a cluster's workers are given matches."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

ASIDE_SECONDS = 600
RECENT_MATCHES = 6
MAX_STALLED = 3
"""Of a worker's recent matches. One fewer is borne."""

logger = logging.getLogger(__name__)


@dataclass
class _Member:
    threads: int
    environment: dict[str, Any]
    aside_until: float = -math.inf
    stalled: deque[bool] = field(default_factory=lambda: deque(maxlen=RECENT_MATCHES))
    unable_until: dict[Hashable, float] = field(default_factory=dict)
    """By the entrants whose match it could not play."""


class Roster:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._members: dict[str, _Member] = {}

    @property
    def addresses(self) -> set[str]:
        """Those that are set aside too."""
        return set(self._members)

    @property
    def cores(self) -> int:
        return sum(member.threads for member in self._fit().values())

    @property
    def environments(self) -> list[dict[str, Any]]:
        kinds = {repr(member.environment): member.environment for member in self._fit().values()}
        return list(kinds.values())

    def admit(self, address: str, threads: int, environment: dict[str, Any]) -> None:
        logger.info("Worker %s joins, with %d threads.", address, threads)
        self._members[address] = _Member(threads, environment)

    def refuse(self, address: str, reason: str) -> None:
        logger.warning("Worker %s is set aside: it is of another version. %s", address, reason)
        self._members[address] = _Member(0, {}, aside_until=math.inf)

    def forget(self, address: str) -> None:
        self._members.pop(address, None)

    def choices(self, entrants: Hashable) -> list[str]:
        """The workers for a match. Those that failed these entrants come last of all."""
        fit, now = self._fit(), self._now()
        able = [name for name, each in fit.items() if each.unable_until.get(entrants, now) <= now]
        return able or list(fit)

    def note_unable(self, address: str, entrants: Hashable) -> None:
        if member := self._members.get(address):
            member.unable_until[entrants] = self._now() + ASIDE_SECONDS

    def note_timing(self, address: str, *, stalled: bool) -> None:
        """Of a real-time match that was played to its end."""
        if not (member := self._fit().get(address)):
            return
        member.stalled.append(stalled)
        if sum(member.stalled) >= MAX_STALLED:
            logger.warning(
                "Worker %s is set aside for %d minutes: stalls spoiled %d of its last %d matches. "
                "Run `fairtick doctor` there, and give it fewer threads.",
                *(address, ASIDE_SECONDS // 60, MAX_STALLED, len(member.stalled)),
            )
            member.aside_until = self._now() + ASIDE_SECONDS
            member.stalled.clear()

    def _fit(self) -> dict[str, _Member]:
        now = self._now()
        return {name: each for name, each in self._members.items() if each.aside_until <= now}
