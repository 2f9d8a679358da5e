"""Unpacking a stranger's Python agent. Only plain files are made, and only inside its folder."""

import io
import stat
import zipfile
import zlib
from collections.abc import Generator
from contextlib import closing
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Literal

from fairtick.competitions import MEGABYTE, Limits
from fairtick.errors import AgentError, FairtickError
from fairtick.loading import agent_file_in
from fairtick_server.containers.images import BadImageError
from fairtick_server.containers.tars import CHUNK_BYTES, Ration, open_tar
from fairtick_server.submissions.limits import MAX_FILES, TOO_MANY_FILES

MAX_DEPTH = 20
_MAX_ENTRIES = 2 * MAX_FILES  # an archive lists folders too
_MAX_PATH_BYTES = 255
_MAX_ZIP_INDEX_BYTES = 4_000_000
_INCIDENTAL = (".", "readme", "license", "desktop.ini", "thumbs.db")
_ADVICE = "Send a folder as a zip or a tar file."

# Each name, with its content; None for a folder.
Entries = Generator[tuple[str, IO[bytes] | None], None, None]


class BadFolderError(FairtickError):
    """An uploaded folder cannot be used. Its maker can put that right."""


def unpack(upload: Path, kind: Literal["file", "folder"], limits: Limits) -> Path:
    """Returns the agent's folder, which is beside the upload. Any `OSError` is our fault."""
    target = upload.with_suffix(f".{kind}")
    refusal = f"A folder of this size may unpack to {limits.unpacked_mb:,} MB at most."
    space, stream = (Ration(limits.unpacked_mb * MEGABYTE, refusal) for _ in range(2))
    files = Ration(MAX_FILES, TOO_MANY_FILES)
    with TemporaryDirectory(dir=upload.parent, prefix="tmp") as scratch:
        root = Path(scratch) / "agent"
        root.mkdir()
        try:
            with closing(_entries(upload, kind, stream)) as entries:
                for name, content in entries:
                    path = root / _checked(name)
                    if content and not _is_litter(path):
                        files.spend(1)
                        _write(path, content, space)
            root = _without_wrapping(root)
            agent_file_in(root)
        except BadImageError as error:
            raise BadFolderError(str(error)) from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise BadFolderError(f"The zip file is truncated or damaged. {_ADVICE}") from None
        except AgentError as error:
            raise BadFolderError(f"No agent was found: {error}") from None
        if not target.exists():
            root.rename(target)
    return target


def _entries(upload: Path, kind: str, space: Ration) -> Entries:
    with _ZipReader(io.FileIO(upload)) as file:
        if kind == "file":
            yield "agent.py", file
        elif file.peek(4).startswith(b"PK\x03\x04"):
            yield from _zip_entries(file)
        else:
            yield from _tar_entries(upload, space)


def _tar_entries(upload: Path, space: Ration) -> Entries:
    with open_tar(upload, space, "The upload", _ADVICE) as archive:
        for member, content in archive.members(Ration(_MAX_ENTRIES, TOO_MANY_FILES)):
            if not (member.isreg() or member.isdir()):
                raise _not_plain(member.name)
            yield member.name, content


class _ZipReader(io.BufferedReader):
    """zipfile reads a file's index in one piece, however long that claims to be."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_ZIP_INDEX_BYTES:
            raise BadFolderError(TOO_MANY_FILES)
        return super().read(size)


def _zip_entries(file: IO[bytes]) -> Entries:
    with zipfile.ZipFile(file) as archive:
        if len(archive.infolist()) > _MAX_ENTRIES:
            raise BadFolderError(TOO_MANY_FILES)
        for member in archive.infolist():
            name = member.filename.replace("\\", "/")  # as some Windows tools write it
            if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
                raise _not_plain(name)
            # zipfile inflates a piece at a time, but unpacks the other methods all at once.
            is_encrypted = member.flag_bits & 1
            if is_encrypted or member.compress_type not in (
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            ):
                raise BadFolderError("Make the zip file with deflate, and with no password.")
            if member.header_offset < 0:
                raise zipfile.BadZipFile
            with archive.open(member) as content:
                yield name, None if name.endswith("/") else content


def _not_plain(name: str) -> BadFolderError:
    return BadFolderError(f"{name[:100]!r} is a link or a special file; send only plain files.")


def _checked(name: str) -> PurePosixPath:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise BadFolderError(f"The path {name[:100]!r} leads out of the folder.")
    if (
        not name.isprintable()
        or len(name.encode()) > _MAX_PATH_BYTES
        or len(path.parts) > MAX_DEPTH
    ):
        raise BadFolderError(
            f"The path {name[:100]!r} must be printable, of at most {_MAX_PATH_BYTES} bytes "
            f"and {MAX_DEPTH} levels."
        )
    return path


def _is_litter(path: Path) -> bool:
    """What macOS adds to an archive would pass for Python files."""
    return path.name.startswith("._") or path.name == ".DS_Store"


def _write(path: Path, content: IO[bytes], space: Ration) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
    except (FileExistsError, NotADirectoryError):
        raise BadFolderError(f"{path.name!r} clashes with another path in the folder.") from None
    with file:
        while chunk := content.read(CHUNK_BYTES):
            space.spend(len(chunk))
            file.write(chunk)


def _without_wrapping(root: Path) -> Path:
    """People pack the folder itself as often as what is in it, perhaps with a README beside."""
    inside = [each for each in root.iterdir() if not each.name.lower().startswith(_INCIDENTAL)]
    return _without_wrapping(inside[0]) if len(inside) == 1 and inside[0].is_dir() else root
