"""Gives each agent file the modules that lie beside it, though several share one process."""

import os
import sys
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import ClassVar

MODULE_NAME = "_fairtick_agent"


class ImportScope:
    """What one loading of an agent file has added to `sys.path` and `sys.modules`."""

    _entered: ClassVar["ImportScope | None"] = None

    def __init__(self, path: Path) -> None:
        self.module = ModuleType(MODULE_NAME)
        self.module.__file__ = str(path)
        self._folder = str(path.parent)
        self._paths = [self._folder]
        self._modules: dict[str, ModuleType] = {}
        self._outer_paths: set[str] = set()

    def enter(self) -> None:
        """Make imports find this file's neighbours, and no longer those of any other."""
        if ImportScope._entered is self:
            return
        if ImportScope._entered:
            ImportScope._entered._leave()
        ImportScope._entered, self._outer_paths = self, set(sys.path)
        # Last, so that a contestant's random.py cannot shadow the standard library.
        sys.path += [path for path in self._paths if path not in self._outer_paths]
        sys.modules.update({MODULE_NAME: self.module, **self._modules})

    def _leave(self) -> None:
        # The file may have put its own folder on the path again, or one below it.
        own = [
            path
            for path in dict.fromkeys(sys.path)
            if path not in self._outer_paths and f"{path}{os.sep}".startswith(self._folder + os.sep)
        ]
        self._paths, sys.path[:] = own, [path for path in sys.path if path not in own]
        # Modules are in order of import, so this runs between two moves in microseconds.
        newer = list(takewhile(MODULE_NAME.__ne__, reversed(list(sys.modules))))
        packages = {_package(name) for name in newer if self._is_own(name)}
        self._modules = {
            name: sys.modules.pop(name) for name in newer if _package(name) in packages
        }
        sys.modules.pop(MODULE_NAME, None)

    def _is_own(self, name: str) -> bool:
        file = str(getattr(sys.modules[name], "__file__", ""))
        stems = (f"{path}{os.sep}{_package(name)}" for path in self._paths)
        return any(file.startswith((f"{stem}.", stem + os.sep)) for stem in stems)


def _package(name: str) -> str:
    return name.partition(".")[0]
