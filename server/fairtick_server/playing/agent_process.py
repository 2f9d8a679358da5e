"""An agent's own process, fresh for each match."""

import asyncio
import multiprocessing
import multiprocessing.forkserver
import os
import shlex
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

import numpy as np

from fairtick.errors import FairtickError
from fairtick.loop import play
from fairtick.protocol import SOCKET_VARIABLE, TOKEN_VARIABLE, URL_VARIABLE
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.cpu_time import process_meter
from fairtick_server.playing.lifeline import die_with_parent
from fairtick_server.playing.running import Exit, exit_of
from fairtick_server.playing.spec import Trace

# Forking a warm server takes milliseconds where a new Python with Numba takes a second. Forking
# the referee itself would hand the agent the match's key.
PROCESSES = multiprocessing.get_context("forkserver")
_PIPE_BYTES = 65_536


def start_fork_server() -> None:
    """Have it warm up in the background, unless it is running already."""
    PROCESSES.set_forkserver_preload(["__main__", "fairtick_server.playing.preload"])
    multiprocessing.forkserver.ensure_running()


class AgentProcess:
    """Starts the agent, gathers what it prints, and resolves `exited` when it has."""

    def __init__(self, agent: AgentSpec, url: str, token: str, core: int | None) -> None:
        self._loop = asyncio.get_running_loop()
        self.trace = Trace()
        self.exited: asyncio.Future[Exit] = self._loop.create_future()
        self._output, child_output = PROCESSES.Pipe(duplex=False)
        self._process = PROCESSES.Process(target=_run, args=(agent, url, token, core, child_output))
        with child_output:
            self._process.start()
        assert self._process.pid is not None
        self._meter = process_meter(self._process.pid)
        self._loop.add_reader(self._output.fileno(), self._read_output)
        self._loop.add_reader(self._process.sentinel, self._note_exit)

    def cpu_seconds(self) -> float:
        return self._meter()

    def close(self) -> None:
        """Kill the agent and all that it started."""
        self._loop.remove_reader(self._process.sentinel)
        assert self._process.pid is not None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()  # in case it has no group of its own yet
        self._process.join()
        self._process.close()
        if self._output.poll():
            self._read_output()
        self._loop.remove_reader(self._output.fileno())
        self._output.close()

    def _read_output(self) -> None:
        if not self.trace.log.write(os.read(self._output.fileno(), _PIPE_BYTES)):
            self._loop.remove_reader(self._output.fileno())

    def _note_exit(self) -> None:
        self._loop.remove_reader(self._process.sentinel)
        self._process.join()
        assert self._process.exitcode is not None
        self.trace.exit_code = self._process.exitcode
        self.exited.set_result(exit_of(self._process.exitcode))


def _run(agent: AgentSpec, url: str, token: str, core: int | None, output: Connection) -> None:
    die_with_parent()
    if core is not None:
        os.sched_setaffinity(0, {core})
    np.random.seed()  # or every fork would draw the same numbers
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor in (1, 2):
        os.dup2(output.fileno(), descriptor)
    output.close()
    # By line, so that what it printed last is not lost when it is killed.
    sys.stdout = sys.stderr = open(1, "w", buffering=1, errors="replace")  # noqa: SIM115
    for name in ("FAIRTICK_DATABASE_URL", SOCKET_VARIABLE):
        os.environ.pop(name, None)
    os.environ.update({URL_VARIABLE: url, TOKEN_VARIABLE: token})
    try:
        if agent.folder is not None:
            os.chdir(agent.folder)
            command = shlex.split(agent.target)
            os.execvp(command[0], command)
        play(agent.create())
    except FairtickError as error:
        sys.exit(str(error))
    except Exception:
        traceback.print_exc()
        sys.exit(1)
