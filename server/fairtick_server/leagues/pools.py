"""Where matches are played: on this machine's cores, or on a cluster's."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Protocol

from fairtick.errors import FairtickError
from fairtick_server.leagues.environment import describe_environment
from fairtick_server.playing.slots import Slots, cores_of
from fairtick_server.playing.spec import MatchRecord, MatchSpec, VoidMatchError

Play = Callable[[MatchSpec], MatchRecord]


class PoolError(FairtickError):
    """The pool as a whole cannot be reached."""


class WithdrawnError(VoidMatchError):
    """A match lost its worker. That says nothing about the match, so it uses up no try."""


class Pool(Protocol):
    @property
    def cores(self) -> int:
        """How many can be played on now."""

    @property
    def environments(self) -> list[dict[str, Any]]:
        """The kinds of machine that those cores are in."""

    def submit(self, play: Play, spec: MatchSpec) -> Future[MatchRecord]:
        """The match waits until it has the cores that it needs, or all of a smaller worker's."""


class LocalPool:
    def __init__(self, cores: int) -> None:
        self.cores = cores
        self.environments = [describe_environment(cores)]
        self.slots = Slots(cores)

    def submit(self, play: Play, spec: MatchSpec) -> Future[MatchRecord]:
        return self.slots.submit_on(cores_of(spec), play, spec)

    def close(self) -> None:
        self.slots.shutdown()


@dataclass(frozen=True)
class Venue:
    """What the user asked for: so many of this machine's cores, or a Dask scheduler's workers."""

    workers: int
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.cluster is not None:
            if not find_spec("fcntl"):
                raise PoolError("A cluster cannot be used from Windows; leave out --cluster.")
            if not find_spec("distributed"):
                raise PoolError("A cluster needs an extra: pip install '.[cluster]'")
            from fairtick_server.cluster.connecting import check_address

            check_address(self.cluster)

    def make_way(self) -> None:
        """Keep this thread, and all that it starts, to the cores that matches do not need.

        Or a burst of requests would hold up an agent just as its move is due.
        """
        if self.cluster is not None or not hasattr(os, "sched_setaffinity"):
            return
        # The lowest, since contained matches take the highest. A duel takes two even from one
        # worker; where there are no more, see `playing/neighbour.py`.
        cores = sorted(os.sched_getaffinity(0))
        if spare := cores[: -max(self.workers, 2)] or cores[: -self.workers]:
            os.sched_setaffinity(0, spare)

    @contextmanager
    def open(self) -> Iterator[Pool]:
        """At the end, the matches that are under way are killed."""
        if self.cluster is None:
            with closing(LocalPool(self.workers)) as pool:
                yield pool
            return
        from fairtick_server.cluster.pool import ClusterPool

        with closing(ClusterPool(self.cluster)) as cluster:
            yield cluster
