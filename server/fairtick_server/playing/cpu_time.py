"""Reading an agent's CPU time from outside, cheaply enough to do it every few milliseconds."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import psutil

from fairtick_server.system import IS_LINUX


class CpuMeter:
    """Seconds, which stand still once the agent is gone."""

    def __init__(self, read: Callable[[], float]) -> None:
        self._read = read
        self._seconds = 0.0

    def __call__(self) -> float:
        with suppress(OSError, psutil.Error):
            self._seconds = self._read()
        return self._seconds


def process_meter(process_id: int) -> CpuMeter:
    if not IS_LINUX:
        process = cache(partial(psutil.Process, process_id))
        return CpuMeter(lambda: sum(process().cpu_times()[:2]))  # user and system
    clock = (~process_id << 3) | 2  # Linux's `clock_getcpuclockid`, which Python does not offer
    return CpuMeter(lambda: time.clock_gettime(clock))


def container_meter(group: Path | None) -> CpuMeter:
    """All the container's processes together, as their control group counts them."""
    if group:
        with suppress(OSError):
            return _file_meter(group / "cpuacct.usage", word=0, per_second=1e9)
        with suppress(OSError):
            return _file_meter(group / "cpu.stat", word=1, per_second=1e6)
    # The group is out of sight. All the time for which the referee waited for their shared core
    # may then be the agent's, which will do for one container but cannot tell two apart.
    return _file_meter(Path("/proc/self/schedstat"), word=1, per_second=1e9)


def _file_meter(path: Path, *, word: int, per_second: float) -> CpuMeter:
    def read() -> float:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return int(os.read(descriptor, 100).split()[word]) / per_second
        finally:
            os.close(descriptor)

    read()  # raises if it is not there
    return CpuMeter(read)
