"""Checking the container engine, by playing a move in its sandbox."""

import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

import fairtick_games
from fairtick.errors import FairtickError
from fairtick.replay import Replay
from fairtick_server.containers import sandbox
from fairtick_server.containers.agent_image import agent_image_id, is_current
from fairtick_server.containers.claims import remove_leftovers
from fairtick_server.containers.engine import Engine, EngineError, NoEngineError, connect
from fairtick_server.playing.agents import contained_python_agent
from fairtick_server.playing.play import play_match
from fairtick_server.playing.spec import Conditions, LevelSpec, MatchSpec
from fairtick_server.referee.clock import CLOCKS

_AT_MOST = {
    "network": False,
    "root": False,
    "capabilities": False,
    "new_privileges": False,
    "writable_root": False,
    "cores": 1,
    "memory_mb": sandbox.MEMORY_MB,
    "processes": sandbox.MAX_PROCESSES,
    "scratch_mb": sum(sandbox.SCRATCH_MB.values()),
}


class Check(BaseModel):
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str


def check_containment() -> Iterator[Check]:
    """Having no engine is only a warning: a contestant needs none."""
    try:
        with connect() as engine:
            yield from _check_engine(engine)
    except NoEngineError as error:
        yield Check(name="engine", status="warning", detail=str(error))
    except FairtickError as error:
        yield Check(name="sandbox", status="failed", detail=str(error))


def _check_engine(engine: Engine) -> Iterator[Check]:
    about = f"{engine.name} {engine.version} on {engine.architecture}"
    yield Check(name="engine", status="ok", detail=about)
    sandbox.check_limits(engine)
    if removed := remove_leftovers(engine):
        yield Check(name="leftovers", status="ok", detail=f"Removed {removed} container(s).")
    try:
        image_id = agent_image_id(engine)
    except EngineError as error:
        yield Check(name="agent image", status="warning", detail=str(error))
        return
    if is_current(engine):
        yield Check(name="agent image", status="ok", detail=image_id)
    else:
        advice = "It is from another installation. Run `fairtick image build`."
        yield Check(name="agent image", status="warning", detail=advice)
    yield from _check_sandbox()


def _check_sandbox() -> Iterator[Check]:
    spec = MatchSpec(
        level=LevelSpec.of(fairtick_games.load("treasure/concave", max_ticks=1), "probe"),
        agents=(contained_python_agent("probe", Path(__file__).with_name("probe")),),
        conditions=Conditions(clock=CLOCKS["standard"]),
        key=secrets.token_bytes(32),
    )
    play_match(spec)  # a worker's first match also pays for the worker's own start
    began_at = time.time()
    record = play_match(spec)
    [seat] = Replay.from_bytes(record.replay).seats
    if not seat.figures.moves:
        raise EngineError(f"A test agent {seat.reason or 'said nothing'}. {record.logs[0][-500:]}")
    seen = seat.figures.moves[0]
    for name, most in _AT_MOST.items():
        shown = {"True": "yes", "False": "no", "None": "no limit"}.get(str(seen[name]), seen[name])
        yield Check(
            name=f"agent's {name.replace('_mb', ' (MB)').replace('_', ' ')}",
            status="ok" if seen[name] is not None and seen[name] <= most else "failed",
            detail=str(shown),
        )
    seconds = seen["joined_at"] - began_at
    yield Check(
        name="start",
        status="ok" if seconds <= 3 else "warning",
        detail=f"{seconds:.1f} s from asking for a container to a Python agent's first move",
    )
