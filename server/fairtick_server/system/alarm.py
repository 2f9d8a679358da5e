"""Interrupting the main thread at intervals, whatever Python code it is running."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager


def interrupting(seconds: float, look: Callable[[], None]) -> AbstractContextManager[None]:
    """Call `look` every so many seconds. What it raises is raised in the interrupted code."""
    return (_by_timer if hasattr(signal, "setitimer") else _by_thread)(seconds, look)


@contextmanager
def _by_timer(seconds: float, look: Callable[[], None]) -> Iterator[None]:
    previous = signal.signal(signal.SIGALRM, lambda *_: look())
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


@contextmanager
def _by_thread(seconds: float, look: Callable[[], None]) -> Iterator[None]:
    """With SIGINT, the one signal that wakes a sleeping thread on Windows."""
    due, stopped = threading.Event(), threading.Event()

    def ring() -> None:
        while not stopped.wait(min(seconds, threading.TIMEOUT_MAX)):
            due.set()
            signal.raise_signal(signal.SIGINT)

    def answer(*_: object) -> None:
        if due.is_set():  # or it is a terminal's Ctrl-C, which is for the parent
            due.clear()
            look()

    previous = signal.signal(signal.SIGINT, answer)
    ringer = threading.Thread(target=ring, daemon=True)
    ringer.start()
    try:
        yield
    finally:
        stopped.set()
        ringer.join()
        signal.signal(signal.SIGINT, previous)
