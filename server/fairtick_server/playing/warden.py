"""The process that looks after one agent's container.

It keeps the engine's blocking calls out of the referee. It is also the one process that outlives
a referee that is killed, just long enough to remove the container and its socket.
"""

import os
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

from fairtick.errors import FairtickError
from fairtick.protocol import SOCKET_VARIABLE, TOKEN_VARIABLE, URL_VARIABLE
from fairtick_server.containers import claims, sandbox
from fairtick_server.containers.agent_image import agent_image_id
from fairtick_server.containers.engine import Engine, EngineError, connect, engine_faults
from fairtick_server.containers.groups import GROUPS_VARIABLE, find_group
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.kills import Witness
from fairtick_server.playing.log import Log
from fairtick_server.playing.running import Exit

MAX_PRINTED_BYTES = 16_000_000
_LEAST_PIECE_BYTES = 100  # the engine passes on each piece in time that is not the agent's
_NOTICE_SECONDS = 2  # for the engine to notice that a container has ended
_SOCKET = Path("/fairtick/referee.sock")


@dataclass(frozen=True)
class Orders:
    agent: AgentSpec
    url: str
    token: str
    core: int
    listener: socket.socket
    """The referee's, not yet bound: so no socket file exists without a warden to remove it."""
    has_contained_rival: bool = False
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    """The referee's as it is now; a forked warden has the one that the fork server began with."""


@dataclass(frozen=True)
class Started:
    cpu_group: Path | None


@dataclass(frozen=True)
class Fault:
    """Of ours."""

    reason: str


@dataclass(frozen=True)
class Done:
    log: Log


Report = Started | Exit | Fault | Done


def look_after(orders: Orders, referee: Connection) -> None:
    """Report until the referee says stop or is gone. The last report is `Done`."""
    os.setsid()  # out of the group that dies with the referee
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    os.environ.clear()
    os.environ.update(orders.environment)
    os.sched_setaffinity(0, [orders.core])
    _Warden(orders, referee).run()


class _Warden:
    def __init__(self, orders: Orders, referee: Connection) -> None:
        self._orders = orders
        self._referee = referee
        self._log = Log()
        self._reporting = threading.Lock()
        self._stopping = False
        self._witness = Witness()

    def run(self) -> None:
        follower = None
        try:
            with connect() as engine:
                claims.remove_leftovers(engine)
                with claims.container_folder(engine) as folder:
                    follower = self._start(engine, folder)
                    try:
                        self._referee.poll(None)
                    finally:
                        self._stopping = True
                follower.join(timeout=5)  # for the last of the output
        except (FairtickError, OSError) as error:
            self._report(Fault(str(error)))
        self._report(Done(self._log))

    def _start(self, engine: Engine, folder: Path) -> threading.Thread:
        agent, name = self._orders.agent, folder.name
        mounts = {self._listen(folder / "socket"): str(_SOCKET.parent)}
        if agent.kind == "folder":
            mounts[_readable_copy(Path(agent.target), folder / "agent")] = "/agent"
        sandbox.create_container(
            engine,
            agent.target if agent.kind == "image" else agent_image_id(engine),
            name=name,
            core=self._orders.core,
            mounts=mounts,
            environment={
                URL_VARIABLE: self._orders.url,
                SOCKET_VARIABLE: str(_SOCKET),
                TOKEN_VARIABLE: self._orders.token,
            },
        )
        with engine_faults("start a container"):
            output = engine.api.attach(name, stream=True)
            engine.api.start(name)
            container_id = engine.api.inspect_container(name)["Id"]
        self._witness.watch_memory(find_group(container_id, "memory"))
        cpu_group = find_group(container_id, "cpuacct")
        if not cpu_group and self._orders.has_contained_rival and _goes_on(engine, name):
            raise EngineError(
                "Two containers cannot play each other here: their CPU time cannot be read, so "
                "one could make the other late. Mount the host's /sys/fs/cgroup, and name the "
                f"place in {GROUPS_VARIABLE}."
            )
        self._report(Started(cpu_group))
        follower = threading.Thread(target=self._follow, args=(engine, name, output), daemon=True)
        follower.start()
        return follower

    def _listen(self, folder: Path) -> Path:
        folder.mkdir()
        folder.chmod(0o755)
        os.chdir(folder)  # a socket's whole path may have only 107 bytes
        with self._orders.listener as listener:
            listener.bind(_SOCKET.name)
            listener.listen()
        (folder / _SOCKET.name).chmod(0o666)
        return folder

    def _follow(self, engine: Engine, name: str, output: Iterable[bytes]) -> None:
        report: Report
        try:
            with engine_faults("follow a container"):
                report = self._keep(output) or self._witness.exit_of(engine, name)
        except FairtickError as error:
            report = Fault(str(error))
        if not self._stopping:
            self._report(report)

    def _keep(self, output: Iterable[bytes]) -> Exit | None:
        printed = 0
        for piece in output:
            self._log.write(piece)
            printed += max(len(piece), _LEAST_PIECE_BYTES)
            if printed > MAX_PRINTED_BYTES:
                return Exit("disqualified", f"printed over {MAX_PRINTED_BYTES // 10**6} MB", None)
        return None

    def _report(self, report: Report) -> None:
        with self._reporting, suppress(OSError):
            self._referee.send(report)


def _goes_on(engine: Engine, name: str) -> bool:
    """One that has ended has no control group either, and that is its own forfeit."""
    time.sleep(_NOTICE_SECONDS)
    with engine_faults("describe a container"):
        return bool(engine.api.inspect_container(name)["State"]["Running"])


def _readable_copy(source: Path, target: Path) -> Path:
    """The agent is not the owner of its files. Links stay links, which lead nowhere outside."""
    shutil.copytree(source, target, symlinks=True, copy_function=shutil.copyfile)
    for path in (target, *target.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755)
    return target
