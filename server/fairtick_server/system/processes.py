"""Starting and ending processes, so that none outlives the one that started it."""

import multiprocessing
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import NoReturn

from fairtick_server.system import IS_LINUX


def killed_by(*names: str) -> tuple[int, ...]:
    """The exit codes of a process that these signals end, for those that this system has."""
    return tuple(-getattr(signal, name) for name in names if hasattr(signal, name))


def die_with_parent() -> None:
    """End, with all that this process starts, as soon as the parent is gone.

    It also keeps a terminal's Ctrl-C from reaching an agent and being recorded as its crash.
    """
    parent = multiprocessing.parent_process()
    assert parent is not None
    if hasattr(os, "setsid"):
        os.setsid()
    else:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not IS_LINUX:
        threading.Thread(target=_die_after, args=(parent,), daemon=True).start()
        return

    import fcntl

    # The parent holds one end of a pipe. When that closes, even through SIGKILL, the kernel sends
    # the group SIGIO, which is fatal. It needs no thread, and it survives `exec`.
    os.set_inheritable(parent.sentinel, True)
    fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    if not parent.is_alive():
        os._exit(1)


def _die_after(parent: BaseProcess) -> None:
    parent.join()
    kill_followers(os.getpid())
    os._exit(1)


def kill_followers(leader_id: int) -> None:
    """Kill what was started by a process that called `die_with_parent`, and perhaps that too."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader_id, signal.SIGKILL)
        return
    import psutil

    with suppress(psutil.Error):
        for follower in psutil.Process(leader_id).children(recursive=True):
            with suppress(psutil.Error):
                follower.kill()


def leave_no_followers() -> None:
    """Call it before exiting. Without process groups, nobody could find them afterwards."""
    if not hasattr(os, "killpg"):
        kill_followers(os.getpid())


def split_command(command: str) -> list[str]:
    """As a POSIX shell would, except that on Windows a backslash is part of a path."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = words.escape.replace(os.sep, "")
    return list(words)


def become(command: list[str]) -> NoReturn:
    """Run a program, and end as it does."""
    if IS_LINUX:
        os.execvp(command[0], command)
    # Elsewhere this process must stay, for its thread that waits for the parent.
    program = shutil.which(command[0]) or command[0]  # Windows itself would not find `npx.cmd`
    no_ctrl_c = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    code = subprocess.call([program, *command[1:]], stdout=1, stderr=2, creationflags=no_ctrl_c)
    if code < 0:
        signal.raise_signal(-code)
    sys.exit(code)


def lower_priority(niceness: int) -> None:
    if hasattr(os, "nice"):
        os.nice(niceness)
    elif niceness and sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
