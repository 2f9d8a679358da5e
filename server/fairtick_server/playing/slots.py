"""The local executor: worker processes that each play one match at a time."""

import multiprocessing
import multiprocessing.util
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from fairtick.errors import FairtickError
from fairtick.protocol import CountedClock
from fairtick_server.playing.spec import MatchSpec
from fairtick_server.system import allowed_cores
from fairtick_server.system.processes import die_with_parent, killed_by

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Not forked: a referee must inherit no database connection, thread or large heap.
_PROCESSES = multiprocessing.get_context("spawn")
_ENDED_FROM_OUTSIDE = (None, *killed_by("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"))
_WANTED_SECONDS = 0.5  # how often a call is asked whether it is still wanted
_to_parent: Connection | None = None


class _Will(NamedTuple):
    executor: Callable[..., Any]


def leave_will(executor: Callable[..., Any]) -> None:
    """If this worker now exits or crashes, its call yields `executor(exit_code, *arguments)`."""
    if _to_parent:
        _to_parent.send(_Will(executor))


class WorkerError(FairtickError):
    """A worker died, or its call raised an error."""


def available_cores() -> int:
    return len(allowed_cores())


def cores_of(spec: MatchSpec) -> int:
    """Against the clock each seat thinks on its own core. Counted seats take turns on one."""
    return 1 if isinstance(spec.conditions.clock, CountedClock) else len(spec.agents)


class Slots(ThreadPoolExecutor):
    """Unlike in a `ProcessPoolExecutor`, a worker's death fails its own call alone.

    Shutting down kills the calls that are running.
    """

    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        # Workers inherit this folder for their sockets; killed, they could not remove their own.
        multiprocessing.util.get_temp_dir()
        # So that an agent that walks a set of strings does the same in every worker.
        os.environ.setdefault("PYTHONHASHSEED", "0")
        self._slots = [Slot() for _ in range(workers)]
        self._idle: LifoQueue[Slot] = LifoQueue()
        self._turnstile = threading.Lock()
        for slot in self._slots:
            self._idle.put(slot)

    def submit(
        self, fn: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        return self.submit_on(1, partial(fn, **kwargs), *args)

    def submit_on(self, cores: int, function: Callable[..., Result], *args: Any) -> Future[Result]:
        """Like `submit`, for a call that keeps several cores busy."""

        def call() -> Result:
            with self.taking(cores) as slot:
                return slot.call(function, *args)

        return super().submit(call)

    @contextmanager
    def taking(self, cores: int) -> Iterator["Slot"]:
        """A slot, with others kept idle to make up `cores`, or as many as there are."""
        # One gathers at a time, so two never each wait for what the other has.
        with self._turnstile:
            taken = [self._idle.get() for _ in range(min(cores, len(self._slots)))]
        try:
            yield taken[0]
        finally:
            for slot in reversed(taken):  # the one that is warm goes on top
                self._idle.put(slot)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        super().shutdown(wait=False, cancel_futures=cancel_futures)
        for slot in self._slots:
            slot.close()
        super().shutdown(wait)


class Slot:
    """A worker that starts on first use, and again after it has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._closed = False
        self._worker: tuple[multiprocessing.context.SpawnProcess, Connection] | None = None

    def call(
        self,
        function: Callable[..., Result],
        *args: Any,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> Result:
        """Wait for the result. A call that is no longer wanted is killed."""
        connection, will = self._connect(), None
        try:
            connection.send((function, args))
            while isinstance(result := _receive(connection, is_wanted), _Will):
                will = result
        except (EOFError, OSError):
            exit_code = self._kill()
            if will and exit_code not in _ENDED_FROM_OUTSIDE:
                return cast(Result, will.executor(exit_code, *args))
            raise WorkerError(f"The worker died with exit code {exit_code}.") from None
        if isinstance(result, WorkerError):
            raise result
        return cast(Result, result)

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _connect(self) -> Connection:
        with self._lock:
            if self._closed:
                raise WorkerError("The worker was shut down.")
            if self._worker and not self._worker[0].is_alive():  # idle, so no call need fail
                self._worker[0].close()
                self._worker = None
            if self._worker is None:
                ours, theirs = _PROCESSES.Pipe()
                process = _PROCESSES.Process(target=_work, args=(theirs,))
                with theirs:
                    process.start()
                self._worker = process, ours
            return self._worker[1]

    def _kill(self) -> int | None:
        with self._lock:
            if self._worker is None:
                return None
            # The connection stays open until the worker is dead, or it would report that it closed.
            (process, _connection), self._worker = self._worker, None
            process.kill()
            process.join()
            exit_code = process.exitcode
            process.close()
            return exit_code


def _receive(connection: Connection, is_wanted: Callable[[], bool]) -> object:
    while not connection.poll(_WANTED_SECONDS):
        if not is_wanted():
            raise EOFError
    return connection.recv()


def _work(connection: Connection) -> None:
    global _to_parent
    _to_parent = connection
    die_with_parent()
    os.dup2(2, 1)  # the command's own standard output may be JSON
    while True:
        function, args = connection.recv()
        try:
            result = function(*args)
        except Exception as error:
            known = isinstance(error, FairtickError)
            result = WorkerError(str(error) if known else f"{type(error).__name__}: {error}")
        connection.send(result)
