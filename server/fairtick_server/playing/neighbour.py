"""The server as a seat's neighbour. On two cores, a duel needs the one that it keeps to."""

import math
import multiprocessing
import os
import time
from contextlib import suppress
from pathlib import Path

from fairtick_server.playing.cpu_time import process_meter

_SEARCH_SECONDS = 0.02


class Neighbour:
    """The CPU time of a process that keeps to one core, and of its children that do."""

    def __init__(self, process_id: int, core: int) -> None:
        self._process_id, self._core = process_id, core
        self._meters = {process_id: process_meter(process_id)}
        self._searched_at = -math.inf

    def __call__(self) -> float:
        if (now := time.monotonic()) > self._searched_at + _SEARCH_SECONDS:
            self._searched_at = now
            self._find_children()
        return sum(meter() for meter in self._meters.values())

    def _find_children(self) -> None:
        """Such as the one that ranks a large run."""
        for thread in Path(f"/proc/{self._process_id}/task").glob("*"):
            with suppress(OSError):
                for child in map(int, (thread / "children").read_text().split()):
                    is_new = child not in self._meters and child != os.getpid()
                    if is_new and _keeps_to(child, self._core):
                        self._meters[child] = process_meter(child)


def neighbours_of(cores: list[int]) -> dict[int, Neighbour]:
    """By seat, given each seat's core: the process that started this referee, if it is one."""
    parent = multiprocessing.parent_process()
    if parent is None or parent.pid is None or len(set(cores)) < 2:
        return {}
    return {
        seat: Neighbour(parent.pid, core)
        for seat, core in enumerate(cores)
        if _keeps_to(parent.pid, core)
    }


def _keeps_to(process_id: int, core: int) -> bool:
    return os.sched_getaffinity(process_id) == {core}
