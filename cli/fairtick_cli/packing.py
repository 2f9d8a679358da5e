"""From what a contestant names to the one file that is uploaded."""

import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairtick.competitions import SubmissionKind
from fairtick.errors import AgentError
from fairtick.loading import agent_file_in
from fairtick_cli.output import say
from fairtick_server.containers.building import build_folder, save_image
from fairtick_server.containers.engine import NoEngineError, connect
from fairtick_server.submissions.kinds import kind_of_file

IMAGE = "image:"


def kind_of(target: str, *, build: bool) -> SubmissionKind:
    path = Path(target)
    if target.startswith(IMAGE):
        return "image"
    if path.is_dir():
        return "image" if build and (path / "Dockerfile").exists() else "folder"
    if not path.is_file():
        raise AgentError(f"There is no file or folder {target}. For an image, write image:NAME.")
    return kind_of_file(path.name)


def pack(
    target: str, kind: SubmissionKind, scratch: Path, build_arguments: Sequence[str] = ()
) -> Path:
    """The file to upload: the target itself, or one that is made in `scratch`."""
    path, packed = Path(target), scratch / "upload"
    if target.startswith(IMAGE):
        with connect() as engine:
            save_image(engine, target.removeprefix(IMAGE), packed)
    elif not path.is_dir():
        return path
    elif kind == "image":
        _build(path, packed, build_arguments)
    else:
        agent_file_in(path)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in _files_in(path):
                archive.write(file, file.relative_to(path))
    return packed


def _build(folder: Path, packed: Path, settings: Sequence[str]) -> None:
    if unset := [each for each in settings if "=" not in each]:
        raise AgentError(f"--build-arg takes NAME=VALUE, not {unset[0]!r}.")
    arguments = dict(each.split("=", 1) for each in settings)
    try:
        engine = connect()
    except NoEngineError as error:
        raise AgentError(f"{error}\nA Python agent needs none: add --no-build.") from None
    with engine:
        save_image(engine, build_folder(engine, folder, arguments=arguments, progress=say), packed)


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, which may be secrets, and without caches and virtual environments."""
    for path in sorted(folder.iterdir()):
        is_environment = os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110 - never raises
        if path.name.startswith(".") or path.name == "__pycache__" or is_environment:
            continue
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise AgentError(f"{path} is a link or a special file; send only plain files.")
        yield from _files_in(path) if path.is_dir() else [path]
