"""A limit on a request's address and headers, of which uvicorn would keep any amount."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from fairtick_server.errors import TooLargeError

MAX_HEAD_BYTES = 100_000

_REFUSAL = TooLargeError(f"The address and headers may have {MAX_HEAD_BYTES:,} bytes at most.")
_BODY = _REFUSAL.problem().model_dump_json(exclude_none=True).encode()
_REPLY = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-type: application/json\r\n"
    b"content-length: %d\r\nconnection: close\r\n\r\n%b" % (len(_BODY), _BODY)
)


class BoundedHeads(HttpToolsProtocol):
    """Counts what has arrived since the parser last handed anything on, so trailers count too."""

    _held_bytes = 0

    def data_received(self, data: bytes) -> None:
        self._held_bytes += len(data)
        super().data_received(data)
        if self._held_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self.transport.write(_REPLY)
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._held_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held_bytes = 0
        super().on_body(body)
