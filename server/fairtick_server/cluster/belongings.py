"""The files that go with an agent, and the hash of a set of files."""

import ast
import os
from collections.abc import Iterator
from hashlib import file_digest, sha256
from importlib.util import find_spec
from pathlib import Path

from fairtick.errors import AgentError

MAX_FILES = 10_000
MAX_BYTES = 1_000_000_000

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


def belongings(path: Path, source: str) -> Files:
    """An agent's file, and whatever beside it that file imports or names in a string; and so on.

    Not its whole folder, which may be someone's home.
    """
    folder = path.parent
    files: Files = {path.name: source.encode()}
    unread: list[str | bytes] = [source]
    size = 0
    while unread:
        for named in _named_in(unread.pop(), folder):
            for file in _walk(named):
                if (name := file.relative_to(folder).as_posix()) in files:
                    continue
                files[name] = file
                size += file.stat().st_size
                if len(files) > MAX_FILES or size > MAX_BYTES:
                    raise AgentError(
                        f"With {named.name}, what {path.name} names beside it is over "
                        f"{MAX_FILES:,} files or {MAX_BYTES:,} bytes: too much to send to workers."
                    )
                if file.suffix == ".py":
                    unread.append(file.read_bytes())
    return files


def _named_in(source: str | bytes, folder: Path) -> list[Path]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # for the match to record
        return []
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    tops = {module.partition(".")[0] for module in modules}
    own = (top for top in tops if not _is_installed(top, folder))
    names = {top + suffix for top in own for suffix in ("", ".py")}
    names |= {
        node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) is str
    }
    inside = (Path(name) for name in names if name.isprintable())
    return [
        folder / path
        for path in inside
        if path.parts and not path.is_absolute() and ".." not in path.parts
        if os.path.exists(folder / path)  # noqa: PTH110 (`Path.exists` raises if it is too long)
    ]


def _is_installed(module: str, folder: Path) -> bool:
    """Then a namesake beside the agent, such as a clone of Fairtick, is not what it imports."""
    try:
        found = find_spec(module)
    except (ImportError, ValueError):
        return False
    beside = (folder / f"{module}.py", folder / module / "__init__.py")
    return bool(found and found.origin and Path(found.origin) not in beside)


def _walk(top: Path) -> Iterator[Path]:
    if top.is_file():
        yield top
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        yield from filter(Path.is_file, (Path(folder, name) for name in names))


def _hash(content: Path | bytes) -> bytes:
    if isinstance(content, bytes):
        return sha256(content).digest()
    with content.open("rb") as file:
        return file_digest(file, "sha256").digest()
