"""What differs between operating systems.

Linux has the exact and quick way to do each thing. macOS and Windows share one other way, which
also runs on Linux, and is tested there.
"""

import os
import socket
import sys

IS_LINUX = (
    sys.platform == "linux" and hasattr(os, "sched_setaffinity") and hasattr(socket, "AF_UNIX")
)
"""With all that is counted on there. One that lacks some of it is treated like any other system."""

TIMER_SLACK_SECONDS = 0.0 if IS_LINUX else 0.032
"""Elsewhere a timer may be a 16 ms tick late, and a CPU clock another tick behind."""


def allowed_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))
