"""The files that go with an agent, and the hash of a set of files."""

import ast
import os
import shutil
from collections.abc import Iterator
from hashlib import file_digest, sha256
from itertools import takewhile
from pathlib import Path

from fairtick.errors import AgentError
from fairtick_games import home

MAX_FILES = 10_000
MAX_BYTES = 1_000_000_000
WITHHELD = (".*", "__pycache__", "*.pem", "*.key", "*.token", "tokens.csv")
_ADVICE = "Give the agent a folder of its own, with all that it reads."

Files = dict[str, Path | bytes]
"""By their paths within one folder."""


def files_in(folder: Path) -> Files:
    if not folder.is_dir():
        raise AgentError(f"The agent's folder {folder} is missing.")
    return {path.relative_to(folder).as_posix(): path for path in _walk(folder)}


def digest_of(files: Files) -> str:
    digest = sha256()
    for name, content in sorted(files.items()):
        digest.update(os.fsencode(name) + b"\0" + _hash(content))
    return digest.hexdigest()


def copy_belongings(folder: Path, target: Path) -> None:
    """Copy all that an agent's file may read in its folder, since it may build any name.

    A copy holds still while it is hashed and sent, which a log beside the agent would not.
    """
    if Path.home().resolve().is_relative_to(folder.resolve()) or _is_in_data_folder(folder):
        raise AgentError(f"Workers get an agent's whole folder, and {folder} is private. {_ADVICE}")
    files, size = [], 0
    for file in _sendable(folder, ()):
        files.append(file)
        size += file.stat().st_size
        if len(files) > MAX_FILES or size > MAX_BYTES:
            raise AgentError(
                f"Workers get an agent's whole folder, and {folder} has over {MAX_FILES:,} files "
                f"or {MAX_BYTES:,} bytes. {_ADVICE}"
            )
    for file in files:
        copy = target / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def check_named_paths(path: Path, source: str) -> None:
    """Refuse an agent that names something which is here, but will not be on a worker."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # for the match to record
        return
    folder = path.parent
    texts = (node.value for node in nodes if isinstance(node, ast.Constant))
    for text in (each for each in texts if type(each) is str and each.isprintable()):
        parts = list(takewhile(set("*?[{%").isdisjoint, Path(text).parts))
        if not parts or Path(text).is_absolute():
            continue
        # A bare word is too often the name of something in the working folder by chance.
        for base in (folder, Path.cwd()) if "/" in text else (folder,):
            named = Path(os.path.normpath(base.joinpath(*parts)))
            if os.path.exists(named) and not _is_sent(named, folder):  # noqa: PTH110 (any length)
                raise AgentError(f"{path.name} names {text!r}, which workers do not get. {_ADVICE}")


def _sendable(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed, unless they lead in a circle."""
    if (real := folder.resolve()) in above:
        return
    for path in folder.iterdir():
        if _is_withheld(path):
            continue
        if path.is_dir():
            yield from _sendable(path, (*above, real))
        elif path.is_file():
            yield path


def _is_sent(path: Path, folder: Path) -> bool:
    inside = (each for each in (path, *path.parents) if folder in each.parents)
    return path.is_relative_to(folder) and not any(map(_is_withheld, inside))


def _is_withheld(path: Path) -> bool:
    is_environment = os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110
    return any(map(path.match, WITHHELD)) or is_environment or _is_in_data_folder(path)


def _is_in_data_folder(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(home().resolve())


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        yield from filter(Path.is_file, (Path(folder, name) for name in names))


def _hash(content: Path | bytes) -> bytes:
    if isinstance(content, bytes):
        return sha256(content).digest()
    with content.open("rb") as file:
        return file_digest(file, "sha256").digest()
