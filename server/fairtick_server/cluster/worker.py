"""What runs inside a `dask worker`. It only fetches and waits: each referee is a process apart.

Nothing here raises, since Dask would then log the arguments, and a match's key with them.
"""

import asyncio
import multiprocessing
import os
import pickle
import re
import threading
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from distributed import Worker, get_worker
from distributed.core import Status

from fairtick.errors import FairtickError
from fairtick_server.cluster import cache as parcels
from fairtick_server.cluster.commands import check_needs, check_programs
from fairtick_server.cluster.host import taking_turn
from fairtick_server.cluster.parcels import Order
from fairtick_server.cluster.versions import Versions, own_versions
from fairtick_server.leagues.environment import describe_environment
from fairtick_server.playing.slots import Slots, WorkerError, cores_of
from fairtick_server.playing.spec import MatchRecord, MatchSpec, StalledError

_MISSING = re.compile(r"^(ModuleNotFoundError|FileNotFoundError)\b.*\s*\Z", re.MULTILINE)
_starting = threading.Lock()


@dataclass(frozen=True)
class Lacking:
    parcels: list[str]


@dataclass(frozen=True)
class Stalled:
    reason: str


@dataclass(frozen=True)
class Died:
    """The referee did."""

    reason: str


@dataclass(frozen=True)
class Unable:
    """This worker cannot play these entrants, though another might."""

    reason: str


@dataclass(frozen=True)
class OtherVersion:
    pass


Reply = MatchRecord | Lacking | Stalled | Died | Unable | OtherVersion
_Play = Callable[[MatchSpec], MatchRecord]


def introduce(dask_worker: Worker) -> tuple[Versions, dict[str, Any]]:
    return own_versions(), describe_environment(dask_worker.state.nthreads)


async def store(step: Callable[..., None], *arguments: Any) -> str | None:
    """Take a step of receiving a parcel, off Dask's event loop. Returns why it failed."""
    try:
        await asyncio.to_thread(step, *arguments)
    except Exception as error:
        return _explain(error)
    return None


def play_order(versions: Versions, sealed: bytes) -> tuple[str, bytes]:
    """The worker's address and its `Reply`. Pickling both ways here spares Dask work."""
    worker = get_worker()
    reply: Reply
    try:
        # It was vetted, but may have been started again since at the same address.
        reply = (
            _play(worker, *pickle.loads(sealed)) if versions == own_versions() else OtherVersion()
        )
    except WorkerError as error:
        reply = Died(str(error))
    except Exception as error:
        reply = Unable(_explain(error))
    return worker.address, pickle.dumps(reply)


def _play(worker: Worker, play: _Play, order: Order) -> Reply:
    check_needs(order.needs)
    if lacking := parcels.lacking(order):
        return Lacking(lacking)
    spec = parcels.unpack(order)
    is_wanted = partial(_is_wanted, worker, worker.get_current_task())
    with _starting:
        slots = _slots(worker.state.nthreads)
    with slots.taking(cores_of(spec)) as slot, taking_turn(cores_of(spec)):
        if not is_wanted():
            return Died("Nobody waits for it.")
        return slot.call(
            partial(_referee, play), spec, parcels.working_folder(order), is_wanted=is_wanted
        )


def _is_wanted(worker: Worker, key: Any) -> bool:
    """Dask cancels the tasks of a runner that has gone, but leaves their threads running."""
    task = worker.state.tasks.get(key)
    is_closing = worker.status in (Status.closing, Status.closed)
    return task is not None and task.state != "cancelled" and not is_closing


@cache
def _slots(threads: int) -> Slots:
    # Dask's nanny makes its worker a daemon, which may have no children. Ours die with it.
    multiprocessing.current_process().daemon = False
    os.environ["PYTHONHASHSEED"] = "0"  # as in a local league; the nanny sets another
    return Slots(threads)


def _referee(play: _Play, spec: MatchSpec, folder: Path) -> Reply:
    """This runs in the slot's process."""
    try:
        check_programs(spec.agents)
        with chdir(folder):
            record = play(spec)
    except StalledError as error:
        return Stalled(str(error))
    except Exception as error:
        return Unable(_explain(error))
    for agent, seat, log in zip(spec.agents, record.seats, record.logs, strict=True):
        # It may well have had that module or file on the runner's machine.
        if agent.kind == "file" and seat.ending == "crashed" and (found := _MISSING.search(log)):
            return Unable(f"{agent.name} lacks something on the worker: {found[0].strip()}")
    return record


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, FairtickError) else f"{type(error).__name__}: {error}"
