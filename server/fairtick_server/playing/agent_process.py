"""An agent's own process, fresh for each match."""

import asyncio
import os
import select
import signal
import sys
import traceback
from contextlib import ExitStack

import numpy as np

from fairtick.errors import FairtickError
from fairtick.loop import play
from fairtick.protocol import SOCKET_VARIABLE, TOKEN_VARIABLE, URL_VARIABLE
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.cpu_time import process_meter
from fairtick_server.playing.fork_server import PROCESSES
from fairtick_server.playing.running import Exit, exit_of
from fairtick_server.playing.spec import Trace
from fairtick_server.system import IS_LINUX
from fairtick_server.system.events import Inherited, following
from fairtick_server.system.processes import (
    become,
    die_with_parent,
    kill_followers,
    leave_no_followers,
    split_command,
)

_UNKNOWN_CODE = 255  # from `multiprocessing`, though an agent may exit with it too


class AgentProcess:
    """Starts the agent, gathers what it prints, and resolves `exited` when it has."""

    def __init__(self, agent: AgentSpec, url: str, token: str, core: int | None) -> None:
        self.trace = Trace()
        self.exited: asyncio.Future[Exit] = asyncio.get_running_loop().create_future()
        output, child_output = os.pipe()
        arguments = agent, url, token, core, Inherited(child_output)
        self._process = PROCESSES.Process(target=_run, args=arguments)
        try:
            self._process.start()
        except BaseException:
            os.close(output)
            raise
        finally:
            os.close(child_output)
        assert self._process.pid is not None
        self._meter = process_meter(self._process.pid)
        self._following = ExitStack()
        self._following.enter_context(
            following(self._process, output, self.trace.log.write, self._note_exit)
        )

    def cpu_seconds(self) -> float:
        return self._meter()

    def close(self) -> None:
        """Kill the agent and all that it started."""
        assert self._process.pid is not None
        kill_followers(self._process.pid)
        self._process.kill()
        self._following.close()
        self._process.close()

    def _note_exit(self) -> None:
        is_orphaned = IS_LINUX and _has_lost_fork_server(self._process.sentinel)
        self._process.join()
        code = self._process.exitcode
        assert code is not None
        if is_orphaned and code == _UNKNOWN_CODE:
            code = -signal.SIGKILL  # it dies with its parent
        self.trace.exit_code = code
        self.exited.set_result(exit_of(code))


def _has_lost_fork_server(sentinel: int) -> bool:
    """Then the pipe on which that reports an exit code has closed with nothing in it."""
    pipe = select.poll()
    pipe.register(sentinel, select.POLLIN)
    return not any(events & select.POLLIN for _, events in pipe.poll(0))


def _run(agent: AgentSpec, url: str, token: str, core: int | None, output: int) -> None:
    die_with_parent()
    if core is not None:
        os.sched_setaffinity(0, {core})
    np.random.seed()  # or every fork would draw the same numbers
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor in (1, 2):
        os.dup2(output, descriptor)
    os.close(output)
    # By line, so that what it printed last is not lost when it is killed.
    sys.stdout = sys.stderr = open(1, "w", buffering=1, encoding="utf-8", errors="replace")  # noqa: SIM115
    for name in ("FAIRTICK_DATABASE_URL", SOCKET_VARIABLE):
        os.environ.pop(name, None)
    os.environ.update({URL_VARIABLE: url, TOKEN_VARIABLE: token})
    try:
        if agent.folder is not None:
            os.chdir(agent.folder)
            become(split_command(agent.target))
        play(agent.create())
    except FairtickError as error:
        sys.exit(str(error))
    except Exception:
        traceback.print_exc()
        sys.exit(1)
    finally:
        leave_no_followers()
