"""The event loop, and what it waits for: sockets, a child's output and a child's end."""

import asyncio
import multiprocessing.connection
import multiprocessing.context
import multiprocessing.reduction
import os
import socket
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, contextmanager
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from fairtick_server.system import IS_LINUX

Result = TypeVar("Result")
Write = Callable[[bytes], int]

_PIPE_BYTES = 65_536
_LAST_OUTPUT_SECONDS = 1.0  # a process that slipped away may hold the pipe open for ever


def run_loop(work: Coroutine[Any, Any, Result]) -> Result:
    try:
        from uvloop import new_event_loop
    except ImportError:
        from asyncio import new_event_loop  # type: ignore[assignment]
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(work)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # Connections inherit this. Asyncio's own loop would not set it, and a reply's body would then
    # wait 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class Inherited:
    """Among a new process's arguments, it arrives as that process's own copy of the descriptor."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def __reduce__(self) -> tuple[Any, ...]:
        if sys.platform == "win32":
            import msvcrt

            child = multiprocessing.context.get_spawning_popen()
            handle = child.duplicate_for_child(msvcrt.get_osfhandle(self._descriptor))
            return msvcrt.open_osfhandle, (handle, os.O_WRONLY)
        return _detach, (multiprocessing.reduction.DupFd(self._descriptor),)


def _detach(duplicate: Any) -> int:
    return int(duplicate.detach())


def following(
    child: BaseProcess, pipe: int, write: Write, ended: Callable[[], None]
) -> AbstractContextManager[None]:
    """Pass on what comes out of the pipe, and have the loop call `ended` when the child has.

    Kill the child before leaving. That closes the pipe, and `ended` is not called afterwards.
    """
    return (_in_loop if IS_LINUX else _in_threads)(child, pipe, write, ended)


@contextmanager
def _in_loop(
    child: BaseProcess, pipe: int, write: Write, ended: Callable[[], None]
) -> Iterator[None]:
    loop = asyncio.get_running_loop()

    def copy() -> None:
        if not write(os.read(pipe, _PIPE_BYTES)):
            loop.remove_reader(pipe)

    def report() -> None:
        loop.remove_reader(child.sentinel)
        ended()

    loop.add_reader(pipe, copy)
    loop.add_reader(child.sentinel, report)
    try:
        yield
    finally:
        loop.remove_reader(child.sentinel)
        child.join()
        if multiprocessing.connection.wait([pipe], timeout=0):
            copy()
        loop.remove_reader(pipe)
        os.close(pipe)


@contextmanager
def _in_threads(
    child: BaseProcess, pipe: int, write: Write, ended: Callable[[], None]
) -> Iterator[None]:
    """On Windows, a loop can wait for sockets only."""
    loop, has_left = asyncio.get_running_loop(), False

    def copy() -> None:
        while write(os.read(pipe, _PIPE_BYTES)):
            pass
        os.close(pipe)

    def report() -> None:
        if not has_left:
            ended()

    def wait() -> None:
        child.join()
        loop.call_soon_threadsafe(report)

    copier, waiter = (threading.Thread(target=job, daemon=True) for job in (copy, wait))
    copier.start()
    waiter.start()
    try:
        yield
    finally:
        has_left = True
        waiter.join()
        copier.join(_LAST_OUTPUT_SECONDS)
