"""From what a contestant names to the one file that is uploaded."""

import gzip
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from fairtick.competitions import SubmissionKind
from fairtick.errors import AgentError
from fairtick.loading import agent_file_in
from fairtick_cli.new import builds_as_the_template
from fairtick_cli.output import say
from fairtick_server.containers.agent_image import AGENT_IMAGE
from fairtick_server.containers.building import build_folder, save_image
from fairtick_server.containers.engine import Engine, NoEngineError, connect
from fairtick_server.containers.images import inspect_image
from fairtick_server.submissions.kinds import kind_of_file
from fairtick_server.submissions.limits import MAX_FILES, TOO_MANY_FILES

IMAGE = "image:"


def kind_of(target: str, *, build: bool | None) -> SubmissionKind:
    """Where `build` is None, a Dockerfile is built only if it has something to add."""
    path = Path(target)
    if target.startswith(IMAGE):
        return "image"
    if path.is_dir():
        if build is False or not (path / "Dockerfile").is_file():
            return "folder"
        return "image" if build or not builds_as_the_template(path) else "folder"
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
            _save(engine, target.removeprefix(IMAGE), packed)
    elif not path.is_dir():
        return path
    elif kind == "image":
        _build(path, packed, build_arguments)
    else:
        _zip(path, packed)
    return packed


def _zip(folder: Path, packed: Path) -> None:
    try:
        agent_file_in(folder)
    except AgentError as error:
        raise AgentError(f"{folder} is sent as Python unless it is built, and {error}") from None
    files = list(islice(_files_in(folder), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise AgentError(TOO_MANY_FILES)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in files:
            archive.write(file, file.relative_to(folder))


def _build(folder: Path, packed: Path, settings: Sequence[str]) -> None:
    if unset := [each for each in settings if "=" not in each]:
        raise AgentError(f"--build-arg takes NAME=VALUE, not {unset[0]!r}.")
    arguments = dict(each.split("=", 1) for each in settings)
    try:
        engine = connect()
    except NoEngineError as error:
        advice = "\nA Python agent that uses no other library needs none: add --no-build."
        raise AgentError(f"{error}{advice if any(folder.glob('*.py')) else ''}") from None
    with engine:
        # The engine would look for it in a registry, where anyone might have put such a name.
        names_it = re.search(
            rf"(?mi)^(ARG BASE=|FROM\s+){AGENT_IMAGE}\s*$",
            (folder / "Dockerfile").read_text(encoding="utf-8-sig", errors="replace"),
        )
        if names_it and "BASE" not in arguments and not inspect_image(engine, AGENT_IMAGE):
            raise AgentError(f"This builds on {AGENT_IMAGE}. Run `fairtick image build` first.")
        _save(engine, build_folder(engine, folder, arguments=arguments, progress=say), packed)


def _save(engine: Engine, image: str, packed: Path) -> None:
    """The quickest compression leaves under half to upload, and for the server to keep."""
    say("Saving the image...")
    with gzip.GzipFile(packed, "wb", compresslevel=1, mtime=0) as archive:
        save_image(engine, image, archive)


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, which may be secrets, and without caches and virtual environments."""
    for path in sorted(folder.iterdir()):
        is_environment = os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110 - never raises
        if path.name.startswith(".") or path.name == "__pycache__" or is_environment:
            continue
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise AgentError(f"{path} is a link or a special file; send only plain files.")
        yield from _files_in(path) if path.is_dir() else [path]
