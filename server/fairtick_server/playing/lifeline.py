"""Making sure that no process outlives the one that started it."""

import fcntl
import multiprocessing
import os


def die_with_parent() -> None:
    """Lead a new process group, which Linux ends as soon as the parent is gone.

    The parent holds one end of a pipe. When that closes, even through SIGKILL, the kernel sends
    the group SIGIO, which is fatal. It needs no thread, and it survives `exec`. The new group
    also keeps a terminal's Ctrl-C from reaching an agent and being recorded as its crash.
    """
    os.setsid()
    parent = multiprocessing.parent_process()
    assert parent is not None
    os.set_inheritable(parent.sentinel, True)
    fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    if not parent.is_alive():
        os._exit(1)
