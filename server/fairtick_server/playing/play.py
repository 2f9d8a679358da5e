"""Playing one match."""

from collections.abc import Iterable

import fairtick_games
from fairtick.errors import AgentError
from fairtick.protocol import ClockRules, CountedClock
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.counted import play_counted
from fairtick_server.playing.fork_server import start_fork_server
from fairtick_server.playing.spec import MatchRecord, MatchSpec

_compiled: set[str] = set()


def play_match(spec: MatchSpec) -> MatchRecord:
    """Call it in a process's main thread, with nothing else going on there.

    An agent's fault is part of the record. Any error that is raised is ours.
    """
    clock = spec.conditions.clock
    if isinstance(clock, CountedClock):
        for agent in spec.agents:
            check_clock(agent, clock)
        prepare(spec.agents)
        return play_counted(spec, clock)

    start_fork_server()
    # Imported here, so that counted matches do not pay for a web framework.
    from fairtick_server.playing.timed import play_timed

    prepare(spec.agents)
    return play_timed(spec, clock)


def prepare(agents: Iterable[AgentSpec]) -> None:
    """Compile the engines and the installed agents' searches, so that no timer runs meanwhile."""
    fairtick_games.warm_up()
    for agent in agents:
        if agent.kind == "installed" and agent.model_dump_json() not in _compiled:
            try:
                agent.create()
            except ValueError as error:  # parameters that are valid only one by one
                raise AgentError(f"{agent.name}: {error}") from error
            _compiled.add(agent.model_dump_json())


def check_clock(agent: AgentSpec, clock: ClockRules | CountedClock) -> None:
    if isinstance(clock, CountedClock) and (agent.contained or agent.kind == "command"):
        owner = "container" if agent.contained else "command"
        raise AgentError(f"a {owner}'s {clock.unit} cannot be counted; use a real-time clock.")
