"""Commands are not sent: one that lacked a file or a library there would forfeit for our fault.

So a worker plays a command only if it has the same files, at the same paths.
"""

import os
from collections.abc import Iterable
from functools import lru_cache
from hashlib import file_digest
from pathlib import Path

from fairtick_server.playing.agents import AgentSpec, resolve_agent
from fairtick_server.playing.spec import VoidMatchError
from fairtick_server.system.processes import split_command

Needs = dict[Path, str | None]
"""Each path, with the hash of its content if that must be the same."""


def needs_of(agents: Iterable[AgentSpec], began_at: float) -> Needs:
    needs: Needs = {}
    for agent in agents:
        if agent.folder is None:
            continue
        folder = Path(agent.folder)
        needs[folder] = None
        program, *arguments = (folder / word for word in split_command(agent.target))
        for path in filter(os.path.exists, (program, *arguments)):
            # An interpreter may be each machine's own, and a file that changes is the agent's log.
            is_installed = path == program and not path.resolve().is_relative_to(folder.resolve())
            is_fixed = path.is_file() and path.stat().st_mtime < began_at and not is_installed
            needs[path] = _hash(path) if is_fixed else None
    return needs


def check_needs(needs: Needs) -> None:
    for path, digest in needs.items():
        if not path.exists():
            raise VoidMatchError(f"A command needs {path}, which is not sent. Use an image.")
        if digest and digest != _hash(path):
            raise VoidMatchError(f"A command's {path} differs from the runner's. Use an image.")


def check_programs(agents: Iterable[AgentSpec]) -> None:
    for agent in agents:
        if agent.folder is not None:
            resolve_agent(f"cmd:{agent.target}", Path(agent.folder))


def _hash(path: Path) -> str:
    status = path.stat()
    return _hash_of_version(path, status.st_ctime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _hash_of_version(path: Path, *_version: int) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
