"""The referee's sockets: what a seat may send to them, and whose time that takes."""

import asyncio
import socket
import time
import types
from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from contextlib import asynccontextmanager
from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from fairtick.protocol import MAX_FIGURE_BYTES
from fairtick_server.referee.live import LiveMatch
from fairtick_server.web import MAX_MESSAGE_BYTES

MAX_CONNECTIONS = 32
_CONNECTION_BYTES = 500  # what opening one counts as


class TrafficRation:
    """What one seat may send, so that no flood can use up the referee's memory and void a match."""

    def __init__(self, live: LiveMatch, index: int) -> None:
        self._live = live
        self._index = index
        self._received = 0

    def admits(self, size: int, connections: int) -> bool:
        """Count what arrived. Too much disqualifies the seat."""
        self._received += size
        allowed = 2 * MAX_FIGURE_BYTES + self._live.match.tick * MAX_MESSAGE_BYTES
        if self._received <= allowed and connections <= MAX_CONNECTIONS:
            return True
        self._live.forfeit(self._index, "disqualified", "flooded the referee")
        return False

    @property
    def is_shared(self) -> bool:
        """Whether the referee has another seat to attend to."""
        return len(self._live.match.seats) > 1

    def metered(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """Do work for this seat, in time that no other seat is charged for."""
        started = time.thread_time()
        try:
            return work(*arguments)
        finally:
            self._live.note_work(self._index, time.thread_time() - started)


@types.coroutine
def _metering(
    handler: Coroutine[Any, Any, None], ration: TrafficRation
) -> Generator[Any, Any, None]:
    """Run a request's handler, and meter each stretch between two of its waits."""
    resume: Callable[[Any], Any] = handler.send
    value = None
    while True:
        try:
            awaited = ration.metered(resume, value)
        except StopIteration:
            return
        try:
            resume, value = handler.send, (yield awaited)
        except BaseException as error:
            resume, value = handler.throw, error


class _RationedProtocol(HttpToolsProtocol):
    def __init__(self, config: uvicorn.Config, state: ServerState, ration: TrafficRation) -> None:
        super().__init__(config, state, {})
        self._ration = ration
        if ration.is_shared:
            app = self.app
            self.app = lambda *request: _metering(app(*request), ration)

    def connection_made(self, transport: Any) -> None:
        self._ration.metered(super().connection_made, transport)
        if not self._ration.admits(_CONNECTION_BYTES, len(self.connections)):
            transport.abort()

    def data_received(self, data: bytes) -> None:
        if self._ration.admits(len(data), len(self.connections)):
            self._ration.metered(super().data_received, data)
        else:
            self.transport.abort()


@asynccontextmanager
async def serving(
    config: uvicorn.Config, listener: socket.socket, ration: TrafficRation
) -> AsyncIterator[None]:
    """Answer one seat's requests on its bound socket, TCP or unix."""
    # Not uvicorn.Server, whose start and stop sleep for tenths of a second.
    state, loop = ServerState(), asyncio.get_running_loop()
    server = await loop.create_server(
        lambda: _RationedProtocol(config, state, ration), sock=listener
    )
    try:
        yield
    finally:
        server.close()
        for connection in list(state.connections):
            connection.transport.abort()
        if state.tasks:
            await asyncio.wait(state.tasks, timeout=0.1)
