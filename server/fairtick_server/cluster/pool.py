"""The runner's end of a cluster. Dask places each match, and moves it if its worker dies."""

import asyncio
import logging
import pickle
import secrets
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from distributed import KilledWorker

from fairtick.protocol import ClockRules
from fairtick_server.cluster import cache, worker
from fairtick_server.cluster.batching import Batcher
from fairtick_server.cluster.connecting import PATIENCE_SECONDS, connect
from fairtick_server.cluster.parcels import Packer, Parcel, cache_folder
from fairtick_server.cluster.roster import Roster
from fairtick_server.cluster.versions import difference, own_versions
from fairtick_server.leagues.pools import Play, PoolError, WithdrawnError
from fairtick_server.playing.spec import MatchRecord, MatchSpec, VoidMatchError

LOOK_SECONDS = 1.0
_PIECE_BYTES = 8_000_000
_TRANSFERS_AT_ONCE = 4
_MAX_SUPPLIES = 3  # to one match: a cache that keeps losing what it is sent is at fault

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class ClusterPool:
    """All its work is done in coroutines on the Dask client's own thread."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Any = connect(address)
        self._roster, self._packer = Roster(), Packer()
        self._batcher = Batcher(self._client)
        self._cores = 0
        self.environments: list[dict[str, Any]] = []
        self._tasks: set[asyncio.Task[Any]] = set()
        self._vetting: set[str] = set()
        self._waits: dict[asyncio.Task[Any], list[str]] = {}
        self._transfers: dict[tuple[str, str], asyncio.Task[str | None]] = {}
        self._sent_at: dict[tuple[str, str], float] = {}
        self._packing, self._sending = asyncio.Lock(), asyncio.Semaphore(_TRANSFERS_AT_ONCE)
        self._watch = self._start(self._watch_workers())

    @property
    def cores(self) -> int:
        if self._watch.done():
            cause = self._watch.exception()
            raise PoolError(f"The scheduler at {self._address} failed: {cause}") from cause
        return self._cores

    def submit(self, play: Play, spec: MatchSpec) -> Future[MatchRecord]:
        return self._start(self._play(play, spec))

    def close(self) -> None:
        async def cancel() -> None:
            while self._tasks:
                for task in self._tasks:
                    task.cancel()
                await asyncio.wait(self._tasks, timeout=0.1)

        asyncio.run_coroutine_threadsafe(cancel(), self._client.loop.asyncio_loop).result()
        with suppress(OSError):  # if the scheduler has gone
            self._client.close()
        self._packer.close()

    def _start(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        async def tracked() -> Result:
            return await self._spawn(work)

        return asyncio.run_coroutine_threadsafe(tracked(), self._client.loop.asyncio_loop)

    def _spawn(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _watch_workers(self) -> None:
        try:
            await self._client.run_on_scheduler(own_versions)
        except ImportError:
            raise PoolError("It needs this version of Fairtick installed too.") from None
        was_idle = False
        while True:
            threads = await asyncio.wait_for(self._client.nthreads(), PATIENCE_SECONDS)
            if self._client.status != "running":
                raise PoolError("The connection was lost.")
            for address in self._roster.addresses - set(threads):
                self._roster.forget(address)
            for address in set(threads) - self._roster.addresses - self._vetting:
                self._vetting.add(address)
                self._spawn(self._vet(address, threads[address]))
            # Dask would keep such a match until a worker had one of those addresses again.
            for wait, choices in self._waits.items():
                if threads.keys().isdisjoint(choices):
                    wait.cancel()
            self._publish()
            is_idle = not (self._cores or self._vetting)
            if is_idle and not was_idle:
                logger.warning("%s has no worker that can play; waiting for one.", self._address)
            was_idle = is_idle
            await asyncio.sleep(LOOK_SECONDS)

    def _publish(self) -> None:
        """For the runner's thread, which must not read the roster while it changes."""
        self.environments, self._cores = self._roster.environments, self._roster.cores

    async def _vet(self, address: str, threads: int) -> None:
        try:
            versions, environment = await self._run(address, worker.introduce)
            if reason := difference(versions):
                self._roster.refuse(address, reason)
            else:
                self._roster.admit(address, threads, environment)
        except OSError:
            pass  # it is gone, or will be asked again
        except Exception as error:
            self._roster.refuse(address, f"It cannot load this Fairtick: {error!r}")
        finally:
            self._vetting.discard(address)
        self._publish()

    async def _play(self, play: Play, spec: MatchSpec) -> MatchRecord:
        if self._packer.knows(spec):
            order, parcels = self._packer.pack(spec)
        else:
            async with self._packing:
                order, parcels = await asyncio.to_thread(self._packer.pack, spec)
        sealed = pickle.dumps((play, order))
        asked_at = time.monotonic()
        address, reply = await self._ask(sealed, self._roster.choices(_entrants(spec)))
        for _ in range(_MAX_SUPPLIES):
            if not isinstance(reply, worker.Lacking):
                break
            # What has arrived since the question may have crossed with the reply.
            wanted = [n for n in reply.parcels if self._sent_at.get((address, n), 0) < asked_at]
            faults = [await self._supply(address, parcels[name]) for name in wanted]
            if fault := next(filter(None, faults), None):
                reply = worker.Unable(fault)
            else:
                asked_at = time.monotonic()
                address, reply = await self._ask(sealed, [address])
        try:
            return self._settle(spec, address, reply)
        finally:
            if not isinstance(reply, MatchRecord):
                self._publish()

    def _settle(self, spec: MatchSpec, address: str, reply: worker.Reply) -> MatchRecord:
        match reply:
            case MatchRecord():
                if isinstance(spec.conditions.clock, ClockRules):
                    self._roster.note_timing(address, stalled=False)
                return reply
            case worker.OtherVersion():
                self._roster.forget(address)
                raise WithdrawnError(f"Worker {address} has changed its version.")
            case worker.Lacking():
                reply = worker.Unable("It does not keep what it is sent.")
        reason = f"On worker {address}: {reply.reason}"
        if isinstance(reply, worker.Stalled):
            self._roster.note_timing(address, stalled=True)
        elif isinstance(reply, worker.Unable):
            self._roster.note_unable(address, _entrants(spec))
        is_to_blame = not isinstance(reply, worker.Died)
        if is_to_blame and address not in self._roster.choices(_entrants(spec)):
            raise WithdrawnError(reason)  # it will be tried elsewhere
        raise VoidMatchError(reason)

    async def _ask(self, sealed: bytes, choices: list[str]) -> tuple[str, worker.Reply]:
        if not choices:
            raise WithdrawnError("No worker is left.")
        future = await self._batcher.submit(sealed, choices)
        wait = self._spawn(future.result())
        self._waits[wait] = choices
        try:
            await asyncio.wait([wait])
            address, reply = wait.result()
        except KilledWorker:
            raise VoidMatchError("Each worker that it was given to died.") from None
        except (asyncio.CancelledError, CancelledError, OSError):
            raise WithdrawnError("Its worker, or the scheduler, went away.") from None
        finally:
            del self._waits[wait]
            future.release()
        return address, pickle.loads(reply)

    async def _supply(self, address: str, parcel: Parcel) -> str | None:
        """Send a parcel, once however many matches wait for it. Returns why that failed."""
        key = address, parcel.name
        if key not in self._transfers:
            self._transfers[key] = self._spawn(self._send(address, parcel))
            self._transfers[key].add_done_callback(lambda _: self._transfers.pop(key))
        if fault := await asyncio.shield(self._transfers[key]):
            self._packer.forget(parcel)
        return fault

    async def _send(self, address: str, parcel: Parcel) -> str | None:
        """In pieces, so that neither the scheduler nor either end holds an image in memory."""
        transfer = f"tmp{secrets.token_hex(8)}"

        async def step(*call: Any) -> str | None:
            try:
                fault: str | None = await self._run(address, worker.store, *call)
            except OSError:
                raise WithdrawnError(f"Worker {address} went away.") from None
            return fault

        async with self._sending:
            # In the data folder, because the temporary folder may be in memory.
            with TemporaryDirectory(dir=cache_folder(), prefix="tmp") as folder:
                path = Path(folder, "parcel")
                try:
                    await asyncio.to_thread(parcel.write, path)
                except OSError:
                    self._packer.forget(parcel)
                    raise
                with path.open("rb") as file:
                    while piece := file.read(_PIECE_BYTES):
                        if fault := await step(cache.receive, transfer, piece):
                            await step(cache.discard, transfer)
                            return fault
            if not (fault := await step(cache.install, transfer, parcel.name)):
                self._sent_at[address, parcel.name] = time.monotonic()
            return fault

    async def _run(self, address: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """Out of turn, on one worker. Raises `OSError` if it is not there."""
        replies = await self._client.run(function, *arguments, workers=[address])
        if address not in replies:
            raise ConnectionError(address)
        return replies[address]


def _entrants(spec: MatchSpec) -> tuple[str, ...]:
    return tuple(agent.name for agent in spec.agents)
