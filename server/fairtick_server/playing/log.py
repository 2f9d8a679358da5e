"""What an agent prints, bounded in size."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

MAX_LOG_BYTES = 64_000
_HALF = MAX_LOG_BYTES // 2


class Log(io.RawIOBase):
    """Keeps the start and the end of what is written; the end holds any traceback."""

    name = "log"

    def __init__(self, kept: bytes = b"", left_out: int = 0) -> None:
        self._kept = bytearray(kept)
        self._left_out = left_out
        self.stream = io.TextIOWrapper(self, "utf-8", "replace", write_through=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return Log, (bytes(self._kept), self._left_out)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._kept += data
        excess = len(self._kept) - MAX_LOG_BYTES
        if excess > 0:
            del self._kept[_HALF : _HALF + excess]
            self._left_out += excess
        return len(data)

    @contextmanager
    def capturing(self) -> Iterator[None]:
        with redirect_stdout(self.stream), redirect_stderr(self.stream):
            yield

    def text(self) -> str:
        gap = b"\n[%d bytes left out]\n" % self._left_out if self._left_out else b""
        kept = self._kept[:_HALF] + gap + self._kept[_HALF:]
        return kept.decode(errors="replace").replace("\0", "\ufffd")  # Postgres refuses NUL
