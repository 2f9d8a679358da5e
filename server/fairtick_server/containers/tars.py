"""Reading a stranger's tar file once, front to back, in bounded memory and time."""

import bz2
import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import IO, Any, cast

from fairtick_server.containers.images import BadImageError

CHUNK_BYTES = 1 << 18
_MAX_HEADER_BYTES = 1 << 20
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_MAX_XZ_MEMORY = 70_000_000  # enough for `xz -9`


class _XzReader(io.RawIOBase):
    """`lzma.LZMAFile` takes whatever memory a file asks for, up to 4 GB."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._unpacker = lzma.LZMADecompressor(memlimit=_MAX_XZ_MEMORY)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not (data or self._unpacker.eof):
            packed = b""
            if self._unpacker.needs_input and not (packed := self._file.read(CHUNK_BYTES)):
                raise EOFError
            try:
                data = self._unpacker.decompress(packed, len(buffer))
            except lzma.LZMAError as error:
                raise BadImageError(f"The xz file cannot be read: {error}. Use gzip.") from None
        buffer[: len(data)] = data
        return len(data)


_UNPACKERS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lambda file: io.BufferedReader(_XzReader(file)),
}


class Ration:
    """So much of something, and what to say when it is used up."""

    def __init__(self, amount: int, refusal: str) -> None:
        self._left = amount
        self._refusal = refusal

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise BadImageError(self._refusal)


class TarStream:
    """The unpacked bytes of a tar file. They are counted and hashed, and cannot be read twice."""

    def __init__(self, source: io.BufferedIOBase, space: Ration) -> None:
        self._source = source
        self._space = space
        self._position = 0
        self.digest = sha256()

    def members(self, files: Ration) -> Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]:
        """Each entry, with its content if it is a plain file; then the rest is read too."""
        with tarfile.TarFile(fileobj=cast(IO[bytes], self)) as archive:
            while member := archive.next():
                vars(archive)["members"].clear()  # tarfile would keep every header
                files.spend(1)
                if member.size < 0 or len(archive.pax_headers) > 100:
                    raise tarfile.ReadError("invalid header")
                if member.issparse():
                    self._space.spend(member.size)  # its holes may be written out in full
                yield member, archive.extractfile(member) if member.isreg() else None
        while self.read(CHUNK_BYTES):
            pass

    def read(self, size: int) -> bytes:
        # tarfile reads an extended header whole, however long that claims to be.
        if not 0 <= size <= _MAX_HEADER_BYTES:
            raise tarfile.ReadError("oversized header")
        try:
            data = self._source.read(size)
        except OSError as error:
            if error.errno:  # the disk's, and not the unpacker's
                raise
            raise tarfile.ReadError(str(error)) from None
        self._space.spend(len(data))
        self._position += len(data)
        self.digest.update(data)
        return data

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("entries overlap")
        while self._position < position:
            if not self.read(min(position - self._position, CHUNK_BYTES)):
                raise EOFError


@contextmanager
def open_tar(path: Path, space: Ration, subject: str, advice: str) -> Iterator[TarStream]:
    """Open a plain or compressed tar file. Damage that is found in the block is `subject`'s."""
    with path.open("rb") as file:
        start = file.peek(8)
        if start.startswith(_ZSTANDARD):
            raise BadImageError(f"{subject} is compressed with zstd. Use gzip, or no compression.")
        unpack = next((each for magic, each in _UNPACKERS.items() if start.startswith(magic)), None)
        stream = TarStream(unpack(file) if unpack else file, space)
        try:
            yield stream
        except (tarfile.TarError, EOFError, ValueError, RecursionError, zlib.error):
            is_tar = stream.tell() > tarfile.BLOCKSIZE
            fault = "is truncated or damaged" if is_tar else "is not a tar file"
            raise BadImageError(f"{subject} {fault}. {advice}") from None
