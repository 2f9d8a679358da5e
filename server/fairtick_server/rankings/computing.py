"""Computing a run's leaderboard afresh, here or in a process of its own."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from tempfile import TemporaryFile
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json
from sqlalchemy import Engine, select

from fairtick.results import Leaderboard, Run
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.rankings.methods import METHODS, DuelMethod
from fairtick_server.rankings.pairs import Pairs
from fairtick_server.rankings.reading import read_grids
from fairtick_server.rankings.reading_duels import read_duels
from fairtick_server.rankings.standings import Ranking, rank
from fairtick_server.storage.database import StorageError, connect_database, snapshot
from fairtick_server.storage.tables import runs
from fairtick_server.system.processes import lower_priority

_ONE_PROCESS = threading.Lock()  # at a time, which bounds the memory
_MOST_SECONDS = 3600
_GROWTH_AS_OBJECTS = 3
_TABLES: dict[str, TypeAdapter[Any]] = {
    name: TypeAdapter(field.rebuild_annotation())
    for name, field in Leaderboard.model_fields.items()
    if name not in Run.model_fields
}


@dataclass(frozen=True)
class Computed:
    """A run's tables, as they stood with `played` results."""

    revision: int
    played: int
    planned: int
    tables: dict[str, bytes]
    """As JSON, ready to send."""
    pickled: bytes
    """The entrants' rows again. As objects made from JSON, they would take twice the memory."""
    pairs: Pairs | None

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        packed = sum(map(len, (self.pickled, *self.tables.values())))
        objects = _GROWTH_AS_OBJECTS * packed if "_objects" in vars(self) else 0
        return packed + objects + (self.pairs.size if self.pairs else 0)

    def covers(self, run: StoredRun) -> bool:
        # A result is removed only with a new revision, so these pairs only ever rise.
        return (self.revision, self.played) >= (run.revision, run.played)

    def json(self, run: Run, *, without: tuple[str, ...] = ()) -> list[bytes]:
        """The parts of the leaderboard's JSON, with the named tables left empty."""
        parts = [to_json(self._as_it_stood(run))[:-1]]
        for name, table in self.tables.items():
            parts += [f',"{name}":'.encode(), b"[]" if name in without else table]
        return [*parts, b"}"]

    def leaderboard(self, run: Run) -> Leaderboard:
        return Leaderboard(**self._as_it_stood(run), **self._objects)

    def _as_it_stood(self, run: Run) -> dict[str, Any]:
        return run.model_dump() | {"played": self.played, "planned": self.planned}

    @cached_property
    def _objects(self) -> dict[str, Any]:
        rows: dict[str, Any] = pickle.loads(self.pickled)
        others = _TABLES.keys() - rows.keys()
        return rows | {name: _TABLES[name].validate_json(self.tables[name]) for name in others}


def compute(database: Engine, run_id: int) -> Computed:
    with snapshot(database) as connection:
        run = connection.execute(select(runs).where(runs.c.id == run_id)).one()
        method = METHODS[run.ranking]
        ranker: Callable[[], Ranking]
        if isinstance(method, DuelMethod):
            ranker = partial(method.rank, *read_duels(connection, run_id))
        else:
            ranker = partial(rank, *read_grids(connection, run_id), method)
    ranking = ranker()
    del ranker  # so that what follows takes the results' memory, and no more
    pickled = pickle.dumps({"standings": ranking.standings, "games": ranking.games})
    parts = {**ranking._asdict(), "note": f"{method.explanation}\n{ranking.caveat}".strip()}
    tables = {name: to_json(parts[name]) for name in _TABLES}
    return Computed(run.revision, run.played, run.planned, tables, pickled, ranking.pairs)


def compute_apart(database: Engine, run_id: int, niceness: int) -> Computed:
    """In a thread it would slow every request, and the server would keep the memory it took."""
    url = database.url.render_as_string(hide_password=False)
    program = f"from {__name__} import _serve; _serve({run_id}, {niceness})"
    reader, writer = os.pipe()  # it ends when ours closes, so it never outlives us
    with (
        os.fdopen(reader, "rb") as lifeline,
        os.fdopen(writer, "wb"),
        _ONE_PROCESS,
        TemporaryFile() as output,  # not a pipe: its memory is free before we need ours
    ):
        done = subprocess.run(
            [sys.executable, "-P", "-c", program],
            env={**os.environ, "FAIRTICK_DATABASE_URL": url, "OPENBLAS_NUM_THREADS": "1"},
            stdin=lifeline,
            stdout=output,
            stderr=subprocess.PIPE,
            timeout=_MOST_SECONDS,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise StorageError(f"Ranking the run ended with code {done.returncode}. {cause}")
        output.seek(0)
        computed: Computed = pickle.load(output)
    return computed


def _serve(run_id: int, niceness: int) -> None:
    # On Windows, loading a library would wait for a read of standard input itself to end.
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def end_with_parent() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    lower_priority(niceness)
    pickle.dump(compute(connect_database(), run_id), sys.stdout.buffer)
