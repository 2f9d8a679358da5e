"""Where uploads are kept, each under the hash of its content."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import IO

from fairtick.competitions import Limits
from fairtick_server.errors import InvalidError
from fairtick_server.storage.database import data_folder
from fairtick_server.submissions.limits import check_size

_ABANDONED_SECONDS = 3600


def submissions_folder() -> Path:
    folder = data_folder() / "submissions"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


class Upload:
    """Written and hashed as it arrives."""

    def __init__(self, path: Path, file: IO[bytes], limits: Limits) -> None:
        self._path, self._file, self._limits = path, file, limits
        self._hash = sha256()
        self.size = 0

    @property
    def sha256(self) -> str:
        return self._hash.hexdigest()

    def write(self, chunk: bytes) -> None:
        self.size += len(chunk)
        check_size(self.size, self._limits)
        self._hash.update(chunk)
        self._file.write(chunk)

    def finish(self) -> None:
        if not self.size:
            raise InvalidError("The upload is empty.")
        self._file.flush()
        os.fsync(self._file.fileno())

    def keep(self) -> None:
        with suppress(FileExistsError):  # the same content has come before
            os.link(self._path, submissions_folder() / self.sha256)


@contextmanager
def receiving(limits: Limits) -> Iterator[Upload]:
    """Nothing is left of the upload unless it is kept."""
    descriptor, name = mkstemp(dir=submissions_folder(), prefix="tmp")
    # Not NamedTemporaryFile, which leaves its file behind if a full disk makes closing it fail.
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield Upload(Path(name), file, limits)
    finally:
        Path(name).unlink()


def remove_abandoned() -> None:
    """The temporary files and folders of a server that was killed."""
    for path in submissions_folder().glob("tmp*"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime < _ABANDONED_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
