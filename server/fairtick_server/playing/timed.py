"""A match against the clock: this process is the referee, and each agent has its own."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from functools import cache, partial

import uvicorn
import uvloop
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

import fairtick_games
from fairtick.protocol import ClockRules
from fairtick_server.playing.agent_process import AgentProcess
from fairtick_server.playing.spec import MatchRecord, MatchSpec, VoidMatchError, record_of
from fairtick_server.referee.live import DRAIN_SECONDS, LiveMatch
from fairtick_server.referee.match import Match
from fairtick_server.referee.routes import PATH, referee_router
from fairtick_server.web import create_api

FAREWELL_SECONDS = 2.0  # after the match, for an agent to send its figures and exit


def play_timed(spec: MatchSpec, clock: ClockRules) -> MatchRecord:
    match = Match(fairtick_games.from_definition(spec.level.definition), spec.key, clock)
    referee = _referee()
    # No collection during the match has to walk what is there already.
    gc.freeze()
    try:
        return uvloop.run(referee.play(spec, match))
    finally:
        gc.unfreeze()


class _Referee:
    """One app for the process's life, because building it takes longer than a short match."""

    def __init__(self) -> None:
        self._seats: dict[str, tuple[LiveMatch, int]] = {}
        app = create_api(openapi_url=None)
        app.include_router(referee_router(lambda token: self._seats.get(token)))
        self._config = uvicorn.Config(
            app,
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=3600,
        )

    async def play(self, spec: MatchSpec, match: Match) -> MatchRecord:
        live = LiveMatch(match, weights=spec.weights)
        self._seats = {token: (live, index) for index, token in enumerate(live.tokens)}
        async with self._listening() as url:
            with ExitStack() as stack:
                processes = [
                    stack.enter_context(closing(AgentProcess(agent, url, token)))
                    for agent, token in zip(spec.agents, live.tokens, strict=True)
                ]
                await _supervise(live, processes, spec.conditions.join_seconds)
        if live.void_reason:
            raise VoidMatchError(live.void_reason)
        return record_of(spec, match, [process.trace for process in processes])

    @asynccontextmanager
    async def _listening(self) -> AsyncIterator[str]:
        # Not uvicorn.Server, whose start and stop sleep for tenths of a second.
        state = ServerState()
        protocol = partial(HttpToolsProtocol, self._config, state, {})
        server = await asyncio.get_running_loop().create_server(protocol, "127.0.0.1", 0)
        try:
            yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}{PATH}"
        finally:
            server.close()
            for connection in list(state.connections):
                connection.transport.abort()
            if state.tasks:
                await asyncio.wait(state.tasks, timeout=0.1)


_referee = cache(_Referee)


async def _supervise(live: LiveMatch, processes: list[AgentProcess], join_seconds: float) -> None:
    """Wait for the end of the match, forfeiting agents that exit or never join."""
    loop = asyncio.get_running_loop()

    def forfeit_soon(index: int, exited: asyncio.Future[int]) -> None:
        # Its last move may still be in the socket.
        loop.call_later(
            DRAIN_SECONDS, live.forfeit, index, "crashed", _exit_reason(exited.result())
        )

    for index, process in enumerate(processes):
        process.exited.add_done_callback(partial(forfeit_soon, index))
    loop.call_later(join_seconds, live.forfeit_absent, f"did not join within {join_seconds:g} s")
    await live.ended.wait()
    await asyncio.wait([process.exited for process in processes], timeout=FAREWELL_SECONDS)


def _exit_reason(code: int) -> str:
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with code {code}"
