"""Sending replays' frames: a few are drawn at once, and the latest are kept."""

import time
import zlib
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from hashlib import sha256

from anyio import CapacityLimiter, fail_after, to_thread
from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Scope, Send

from fairtick_server.errors import BusyError

MAX_STREAMS = 32
MAX_KEPT_BYTES = 32_000_000
MAX_KEPT_REPLAYS = 64
PATIENCE_SECONDS = 30  # with a viewer that has stopped reading, and holds a place
_SLICE_SECONDS = 0.02

_Key = tuple[bytes, bool]


class Streams:
    """Used only on the event loop, so it needs no lock. It checks nobody's rights."""

    def __init__(self, drawing: CapacityLimiter) -> None:
        self._drawing = drawing
        self._open = 0
        self._kept: OrderedDict[_Key, bytes] = OrderedDict()

    def respond(self, replay: bytes, lines: Iterator[bytes], *, gzipped: bool) -> Response:
        """`lines` are the replay's, and are left unread if they have been kept."""
        key = sha256(replay).digest(), gzipped
        # Without the second, nginx would hold the frames back.
        headers = {"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"}
        if gzipped:
            headers["Content-Encoding"] = "gzip"
        if key in self._kept:
            self._kept.move_to_end(key)
            return Response(self._kept[key], headers=headers)
        if self._open >= MAX_STREAMS:
            raise BusyError("Too many replays are being drawn. Try again in a moment.")
        self._open += 1
        parts = _gzipped(_slices(lines)) if gzipped else _slices(lines)
        return _Stream(self._in_turns(key, parts), headers, self._note_end)

    def _note_end(self) -> None:
        self._open -= 1

    async def _in_turns(self, key: _Key, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
        """Viewers take turns on one thread, a slice at a time."""
        sent, size, most = [], 0, MAX_KEPT_BYTES // 16
        while part := await to_thread.run_sync(next, parts, b"", limiter=self._drawing):
            if (size := size + len(part)) <= most:
                sent.append(part)
            yield part
        if size <= most:
            self._keep(key, b"".join(sent))

    def _keep(self, key: _Key, body: bytes) -> None:
        kept = self._kept
        kept[key] = body
        while len(kept) > MAX_KEPT_REPLAYS or sum(map(len, kept.values())) > MAX_KEPT_BYTES:
            kept.popitem(last=False)


class _Stream(StreamingResponse):
    """Calls `on_end` however it ends, even if its body is never begun."""

    def __init__(
        self, body: AsyncIterator[bytes], headers: dict[str, str], on_end: Callable[[], None]
    ) -> None:
        super().__init__(body, headers=headers)
        self._on_end = on_end

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            with fail_after(PATIENCE_SECONDS):
                await send(message)

        try:
            with suppress(TimeoutError, ClientDisconnect):
                await super().__call__(scope, receive, send_in_time)
        finally:
            self._on_end()


def _slices(lines: Iterator[bytes]) -> Iterator[bytes]:
    for first in lines:
        part, deadline = [first], time.perf_counter() + _SLICE_SECONDS
        while time.perf_counter() < deadline and (line := next(lines, None)):
            part.append(line)
        yield b"".join(part)


def _gzipped(parts: Iterator[bytes]) -> Iterator[bytes]:
    """Each part can be unpacked as soon as it arrives."""
    packer = zlib.compressobj(level=1, wbits=16 + zlib.MAX_WBITS)
    for part in parts:
        yield packer.compress(part) + packer.flush(zlib.Z_SYNC_FLUSH)
    yield packer.flush()
