"""Looking up runs, and changing their status."""

from datetime import UTC, datetime
from typing import Any

from pydantic import Field
from sqlalchemy import Engine, Table, select, update

from fairtick.errors import unknown_name
from fairtick.results import LevelRecord, Run, RunRecord, RunStatus
from fairtick_server.errors import NotFoundError
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.spec import Conditions, LevelSpec
from fairtick_server.storage.tables import entrants, leagues, levels, runs

ACTIVE: tuple[RunStatus, ...] = ("queued", "running")

_RUNS = select(runs, leagues.c.name.label("league"), runs.c.number.label("run")).join(leagues)


class StoredRun(Run):
    """A run with what only the server may know, none of which is ever serialised."""

    id: int = Field(exclude=True)
    seed: str = Field(exclude=True, repr=False)
    rules_version: int = Field(exclude=True)
    conditions: Conditions = Field(exclude=True)
    repeats: int = Field(exclude=True)
    weights: list[list[float]] = Field(exclude=True)
    environments: list[dict[str, Any]] = Field(exclude=True)


def get_run(database: Engine, run_id: int) -> StoredRun:
    return _read(database, _RUNS.where(runs.c.id == run_id))[0]


def find_run(database: Engine, league: str, number: int | None = None) -> StoredRun:
    """A league's run of that number, or its latest."""
    query = _RUNS.where(leagues.c.name == league).order_by(runs.c.launched_at.desc()).limit(1)
    if found := _read(database, query if number is None else query.where(runs.c.number == number)):
        return found[0]
    names = [run.league for run in latest_runs(database)]
    if league in names:
        raise NotFoundError(f"The league {league!r} has no run {number}.")
    raise NotFoundError(unknown_name("league", league, names))


def latest_runs(database: Engine) -> list[StoredRun]:
    """The latest run of every league, by name."""
    latest = {run.league: run for run in _read(database, _RUNS.order_by(runs.c.launched_at))}
    return [latest[name] for name in sorted(latest)]


def next_active_run(database: Engine) -> StoredRun | None:
    """The run that has waited longest. One that is `running` was cut off by a crash."""
    query = _RUNS.where(runs.c.status.in_(ACTIVE)).order_by(runs.c.launched_at).limit(1)
    return next(iter(_read(database, query)), None)


def set_status(database: Engine, run: StoredRun, status: RunStatus, **values: Any) -> None:
    finished_at = datetime.now(UTC) if status == "finished" else None
    change = update(runs).where(runs.c.id == run.id, runs.c.status != "finished")
    with database.begin() as connection:
        connection.execute(change.values(status=status, finished_at=finished_at, **values))


def entrants_of(database: Engine, run: StoredRun) -> dict[int, AgentSpec]:
    return {key: AgentSpec(**spec) for key, spec in _specs(database, entrants, run)}


def levels_of(database: Engine, run: StoredRun) -> dict[int, LevelSpec]:
    return {key: LevelSpec(**spec) for key, spec in _specs(database, levels, run)}


def record_of(database: Engine, run: StoredRun, *, with_seed: bool) -> RunRecord:
    return RunRecord(
        **run.model_dump(),
        clock=run.conditions.clock,
        repeats=run.repeats,
        weights=run.weights,
        seed=run.seed if with_seed else None,
        entrants=[agent.record() for agent in entrants_of(database, run).values()],
        levels=[LevelRecord(**dict(level)) for level in levels_of(database, run).values()],
        environments=run.environments,
    )


def _read(database: Engine, query: Any) -> list[StoredRun]:
    with database.connect() as connection:
        return [StoredRun(**row) for row in connection.execute(query).mappings()]


def _specs(database: Engine, table: Table, run: StoredRun) -> list[Any]:
    query = select(table.c.id, table.c.spec).where(table.c.run_id == run.id).order_by(table.c.id)
    with database.connect() as connection:
        return list(connection.execute(query))
