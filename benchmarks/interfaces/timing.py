"""How one thing is timed."""

import time
from collections.abc import Callable

Timing = tuple[str, float]
"""What was timed, and its seconds."""

_ENOUGH_SECONDS, _MOST_TRIES = 1.0, 20


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.strip().splitlines()]


def once(work: Callable[[], object]) -> float:
    started_at = time.perf_counter()
    work()
    return time.perf_counter() - started_at


def best_of(work: Callable[[], object]) -> float:
    """Of at least two tries, so that the first can fill caches."""
    times = [once(work), once(work)]
    while sum(times) < _ENOUGH_SECONDS and len(times) < _MOST_TRIES:
        times.append(once(work))
    return min(times)
