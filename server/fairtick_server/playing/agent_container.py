"""An agent's own container, fresh for each match, as the referee sees it."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress

from fairtick_server.containers.engine import PATIENCE_SECONDS
from fairtick_server.playing import warden
from fairtick_server.playing.cpu_time import CpuMeter, container_meter
from fairtick_server.playing.fork_server import PROCESSES
from fairtick_server.playing.running import Exit
from fairtick_server.playing.spec import Trace, VoidMatchError


class AgentContainer:
    """Has a warden start the agent, and calls `abandon` with the reason for any fault of ours."""

    def __init__(self, orders: warden.Orders, abandon: Callable[[str], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._abandon = abandon
        self._meter = CpuMeter(lambda: 0.0)
        self._done = False
        self.trace = Trace()
        self.exited: asyncio.Future[Exit] = self._loop.create_future()
        self._reports, theirs = PROCESSES.Pipe()
        self._warden = PROCESSES.Process(target=warden.look_after, args=(orders, theirs))
        with theirs:
            self._warden.start()

    def wait_until_started(self) -> None:
        """Blocks, so call it before any seat is served."""
        report = self._next_report()
        if not isinstance(report, warden.Started):
            raise VoidMatchError(getattr(report, "reason", "The container did not start."))
        self._meter = container_meter(report.cpu_group)
        self._loop.add_reader(self._reports.fileno(), self._take_report)
        # uvloop has just made it non-blocking, but a long report arrives in pieces.
        os.set_blocking(self._reports.fileno(), True)

    def cpu_seconds(self) -> float:
        return self._meter()

    def close(self) -> None:
        """Remove the container, and collect its log."""
        with suppress(OSError):  # it has gone, and its last reports say why
            self._reports.send(None)
        while not self._done:
            self._take_report()
        self._warden.join()
        self._warden.close()
        self._reports.close()

    def _next_report(self) -> warden.Report:
        with suppress(EOFError, OSError):
            if self._reports.poll(PATIENCE_SECONDS):
                report: warden.Report = self._reports.recv()
                return report
        self._warden.kill()
        self._stop_listening()
        return warden.Fault("The process that looks after the container died or hung.")

    def _take_report(self) -> None:
        match report := self._next_report():
            case Exit():
                self.trace.exit_code = report.code
                self.exited.set_result(report)
            case warden.Fault():
                self._abandon(report.reason)
            case warden.Done():
                self.trace.log = report.log
                self._stop_listening()

    def _stop_listening(self) -> None:
        self._done = True
        self._loop.remove_reader(self._reports.fileno())
