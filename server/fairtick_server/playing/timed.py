"""A match against the clock: this process is the referee, and each agent has its own."""

import asyncio
import gc
import socket
from contextlib import AsyncExitStack, closing
from functools import cache, partial
from itertools import cycle

import uvicorn

import fairtick_games
from fairtick.protocol import ClockRules
from fairtick_server.containers.claims import claiming_cores
from fairtick_server.containers.engine import ONLY_LINUX, EngineError
from fairtick_server.playing.agent_container import AgentContainer
from fairtick_server.playing.agent_process import AgentProcess
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.listening import TrafficRation, serving
from fairtick_server.playing.neighbour import neighbours_of
from fairtick_server.playing.running import Exit, RunningAgent
from fairtick_server.playing.spec import (
    MatchRecord,
    MatchSpec,
    StalledError,
    VoidMatchError,
    record_of,
)
from fairtick_server.playing.warden import Orders
from fairtick_server.referee.live import DRAIN_SECONDS, LiveMatch
from fairtick_server.referee.match import Match
from fairtick_server.referee.routes import PATH, referee_router
from fairtick_server.system import IS_LINUX, allowed_cores
from fairtick_server.system.events import listen, run_loop
from fairtick_server.web import create_api

FAREWELL_SECONDS = 2.0  # after the match, for an agent to send its figures and exit


def play_timed(spec: MatchSpec, clock: ClockRules) -> MatchRecord:
    match = Match(fairtick_games.from_definition(spec.level.definition), spec.key, clock)
    referee = _referee()
    # No collection during the match has to walk what is there already.
    gc.freeze()
    try:
        with claiming_cores(_cores_needed(spec.agents)) as cores:
            return run_loop(referee.play(spec, match, cores))
    except (EngineError, OSError) as error:
        raise VoidMatchError(str(error)) from error
    finally:
        gc.unfreeze()


def _cores_needed(agents: tuple[AgentSpec, ...]) -> int:
    """A core for each container; and for each of two processes, where the system allows it."""
    containers = sum(agent.contained for agent in agents)
    if not IS_LINUX:
        if containers:
            raise EngineError(ONLY_LINUX)
        return 0
    return len(agents) if 1 < len(agents) <= len(allowed_cores()) else containers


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

    async def play(self, spec: MatchSpec, match: Match, cores: list[int]) -> MatchRecord:
        live = LiveMatch(match, weights=spec.weights)
        self._seats = {token: (live, index) for index, token in enumerate(live.tokens)}
        containers = sum(agent.contained for agent in spec.agents)
        async with AsyncExitStack() as stack:
            # With too few cores to go round, a process shares the container's.
            seated = [
                _start(stack, agent, live, token, core, containers > 1)
                for agent, token, core in zip(spec.agents, live.tokens, cycle(cores or [None]))
            ]
            for index, (_, listener) in enumerate(seated):
                await stack.enter_async_context(
                    serving(self._config, listener, TrafficRation(live, index))
                )
            agents = [agent for agent, _ in seated]
            await _supervise(live, agents, cores, spec.conditions.join_seconds)
        if live.void_reason:
            raise VoidMatchError(live.void_reason)
        if reason := match.spoiled(spec.conditions.stall_share):
            raise StalledError(reason)
        return record_of(spec, match, [agent.trace for agent in agents])


_referee = cache(_Referee)


def _start(
    stack: AsyncExitStack,
    agent: AgentSpec,
    live: LiveMatch,
    token: str,
    core: int | None,
    has_contained_rival: bool,
) -> tuple[RunningAgent, socket.socket]:
    """Start an agent, with a socket of its own on which its requests wait to be served."""
    if not agent.contained:
        listener = stack.enter_context(listen("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}{PATH}"
        return stack.enter_context(closing(AgentProcess(agent, url, token, core))), listener
    assert core is not None
    listener = stack.enter_context(socket.socket(socket.AF_UNIX))
    orders = Orders(agent, f"http://referee{PATH}", token, core, listener, has_contained_rival)
    container = stack.enter_context(closing(AgentContainer(orders, live.abandon)))
    container.wait_until_started()
    return container, listener


async def _supervise(
    live: LiveMatch, agents: list[RunningAgent], cores: list[int], join_seconds: float
) -> None:
    """Wait for the end of the match, forfeiting agents that exit or never join."""
    loop = asyncio.get_running_loop()

    def forfeit_soon(index: int, exited: asyncio.Future[Exit]) -> None:
        ending, reason, _ = exited.result()
        # Its last move may still be in the socket.
        loop.call_later(DRAIN_SECONDS, live.forfeit, index, ending, reason)

    for index, agent in enumerate(agents):
        agent.exited.add_done_callback(partial(forfeit_soon, index))
    loop.call_later(join_seconds, live.forfeit_absent, f"did not join within {join_seconds:g} s")
    live.watch_for_stalls([agent.cpu_seconds for agent in agents], neighbours_of(cores))
    await live.ended.wait()
    if not live.void_reason:
        await asyncio.wait([agent.exited for agent in agents], timeout=FAREWELL_SECONDS)
