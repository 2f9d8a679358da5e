"""Turns annotated Python functions into machine code, and keeps that code on disk."""

import functools
import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast, get_args

import filelock
import numba
from numba import types
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher

from fairtick_games.core.cache import cache_root
from fairtick_games.core.lowering import numba_type

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Division follows IEEE rules, as in Java. Kernels allocate nothing, so they count no references.
_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_PLAIN = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def _type_of(annotation: Any) -> Any:
    if parts := get_args(annotation):
        return types.Tuple([_type_of(part) for part in parts])
    return _PLAIN[annotation] if annotation in _PLAIN else numba_type(annotation)


def _signature(function: Callable[..., Any]) -> Any:
    *arguments, result = inspect.get_annotations(function).values()
    return _type_of(result)(*map(_type_of, arguments))


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Compiles once, for its annotations, where Numba would compile again for each constant."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        if not self.overloads:
            self.compile(_signature(self.py_func))
            self.disable_compile()
        return super().get_call_template(arguments, keywords)


def kernel(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A function for compiled code only. It takes ints, floats, bools and records."""
    options = {**_OPTIONS, "no_cpython_wrapper": True}
    return cast(Callable[Parameters, Result], _Kernel(function, targetoptions=options))


def inlined(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A kernel that is copied into its callers, where a profile showed that the call mattered."""
    compiled = kernel(function)
    cast(Any, compiled).targetoptions["forceinline"] = True
    return compiled


class _Announcer(event.Listener):  # type: ignore[misc]
    announced: ClassVar[set[str]] = set()

    def __init__(self, subject: str) -> None:
        self.subject = subject

    def on_start(self, _: Any) -> None:
        if self.subject not in self.announced:
            self.announced.add(self.subject)
            print(f"Compiling {self.subject} (once per machine)...", file=sys.stderr, flush=True)

    def on_end(self, _: Any) -> None:
        pass


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, target_context: Any) -> Any:
        # Numba would first import its whole compiler, and SciPy, which doubles a warm start.
        return self._load_overload(signature, target_context)


def _source_folders(module: str) -> set[Path]:
    """The folders of a module and of all the Fairtick code that it reaches through its imports."""
    reached, waiting = {module, __name__}, [module]
    while waiting:
        for value in vars(sys.modules[waiting.pop()]).values():
            origin = getattr(value, "__module__", None) or ""
            if origin.startswith("fairtick") and origin not in reached:
                reached.add(origin)
                waiting.append(origin)
    return {Path(inspect.getfile(sys.modules[name])).parent for name in reached}


@functools.cache
def _cache_folder(module: str) -> Path:
    """Numba notices changes to an entry point's own file only, so key it on all that it uses."""
    digest = hashlib.blake2b(digest_size=8)
    for folder in sorted(_source_folders(module)):
        for path in sorted(folder.glob("*.py")):
            digest.update(path.read_bytes())
    return cache_root() / f"{module}-{digest.hexdigest()}"


class Entry(Generic[Parameters, Result]):
    """Compiled code that Python calls."""

    def __init__(self, function: Callable[Parameters, Result], subject: str) -> None:
        self._function, self._subject = function, subject

    @functools.cached_property
    def _compiled(self) -> Any:
        folder = _cache_folder(self._function.__module__)
        folder.mkdir(parents=True, exist_ok=True)
        dispatcher = CPUDispatcher(self._function, targetoptions=dict(_OPTIONS))
        # Of several processes that start on a cold cache, one compiles and the rest wait.
        with (
            filelock.FileLock(folder / "lock"),
            event.install_listener("numba:compile", _Announcer(self._subject)),
        ):
            users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                dispatcher._cache = _Cache(self._function)
            finally:
                numba.config.CACHE_DIR = users_folder
            dispatcher.compile(_signature(self._function))
        return next(iter(dispatcher.overloads.values()))

    def load(self) -> Callable[Parameters, Result]:
        """Compile it or read it from disk. The result skips Numba's dispatch on argument types."""
        return cast(Callable[Parameters, Result], self._compiled.entry_point)

    def address(self) -> int:
        """Where the machine code is, for `call_at`."""
        compiled = self._compiled
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def entry(subject: str) -> Callable[[Callable[Parameters, Result]], Entry[Parameters, Result]]:
    """Declare an entry point. `subject` completes the message "Compiling ..."."""
    return lambda function: Entry(function, subject)
