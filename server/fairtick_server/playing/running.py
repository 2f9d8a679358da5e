"""What the referee needs of a running agent, in a process or in a container."""

import asyncio
import signal
from typing import NamedTuple, Protocol

from fairtick.protocol import Ending
from fairtick_server.playing.spec import Trace


class Exit(NamedTuple):
    """How an agent stopped. It forfeits so, unless its match was over."""

    ending: Ending
    reason: str
    code: int | None


class RunningAgent(Protocol):
    trace: Trace
    exited: asyncio.Future[Exit]

    def cpu_seconds(self) -> float:
        """What all its threads have used so far."""


def exit_of(code: int) -> Exit:
    if code < 0:
        return Exit("crashed", f"was killed by signal {-code} ({signal.strsignal(-code)})", code)
    return Exit("crashed", f"exited with code {code}", code)
