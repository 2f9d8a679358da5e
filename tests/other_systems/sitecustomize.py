"""On PYTHONPATH, it takes from every Python process what the system in PRETEND_SYSTEM lacks.

Only Fairtick's own code loses these names. Python and the libraries have other ways there, and
need Linux's here.
"""

import asyncio
import builtins
import importlib
import multiprocessing
import os
import stat
import sys
from types import ModuleType

MACOS_LACKS = {
    "os": "sched_getaffinity sched_setaffinity",
    "time": "clock_gettime",  # it has none for another process
    "signal": "SIGIO",  # it is not fatal there
}
WINDOWS_LACKS = {
    "os": "sched_getaffinity sched_setaffinity setsid killpg getuid nice fork execvp statvfs",
    "time": "clock_gettime",
    "signal": "SIGIO SIGKILL SIGHUP SIGALRM SIGCHLD SIGPIPE setitimer alarm pthread_kill",
    "socket": "AF_UNIX",
}
IS_WINDOWS = os.environ["PRETEND_SYSTEM"] == "windows"
MISSING_MODULES = {"fcntl", "resource", "pwd", "grp", "termios"} if IS_WINDOWS else set()


def is_fairtick(namespace):
    return namespace.get("__name__", "").startswith("fairtick")


def hidden(name):
    def read(module):
        if is_fairtick(sys._getframe(1).f_globals):
            raise AttributeError(name)
        return vars(module)[name]

    return property(read)


def guarded_import(name, namespace=None, *rest, real=builtins.__import__, **options):
    if name in MISSING_MODULES and is_fairtick(namespace or {}):
        raise ModuleNotFoundError(name)
    return real(name, namespace, *rest, **options)


def refuse_linux_files(event, arguments):
    if event == "open" and str(arguments[0]).startswith(("/proc/", "/sys/")):
        frame = sys._getframe(1)
        while frame.f_globals["__name__"].startswith("pathlib"):
            frame = frame.f_back
        if is_fairtick(frame.f_globals):
            raise FileNotFoundError(arguments[0])


def spawn_only(method, real=multiprocessing.get_context):
    if method != "spawn":
        raise ValueError(f"cannot find context for {method!r}")
    return real(method)


def sockets_only(loop, descriptor, *call, real=asyncio.SelectorEventLoop.add_reader):
    if not stat.S_ISSOCK(os.fstat(descriptor).st_mode):
        raise NotImplementedError
    return real(loop, descriptor, *call)


for module_name, names in (WINDOWS_LACKS if IS_WINDOWS else MACOS_LACKS).items():
    properties = {name: hidden(name) for name in names.split()}
    importlib.import_module(module_name).__class__ = type("Lacking", (ModuleType,), properties)
builtins.__import__ = guarded_import
sys.addaudithook(refuse_linux_files)
multiprocessing.get_context = spawn_only
if IS_WINDOWS:
    sys.modules["uvloop"] = None
    asyncio.SelectorEventLoop.add_reader = sockets_only
