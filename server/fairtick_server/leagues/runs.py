"""Looking up runs, and changing their status."""

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import Connection, Engine, Table, case, null, select, update

from fairtick.errors import unknown_name
from fairtick.results import LevelRecord, Run, RunRecord, RunStatus
from fairtick_server.errors import ConflictError, NotFoundError
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.spec import Conditions, LevelSpec
from fairtick_server.storage.tables import entrants, leagues, levels, runs

ACTIVE: tuple[RunStatus, ...] = ("queued", "running")
ENDED: tuple[RunStatus, ...] = ("finished", "cancelled")

RunKind = Literal["league", "ladder", "checks"]
Control = Literal["pause", "resume", "cancel"]

# From which statuses, to which.
_CONTROLS: dict[Control, tuple[tuple[RunStatus, ...], RunStatus]] = {
    "pause": ((*ACTIVE, "paused"), "paused"),
    "resume": ((*ACTIVE, "paused", "incomplete"), "queued"),
    "cancel": ((*ACTIVE, "paused", "incomplete", "cancelled"), "cancelled"),
}

_RUNS = select(runs, leagues.c.name.label("league"), runs.c.number.label("run")).join(leagues)


class StoredRun(Run):
    """A run with what only the server may know, none of which is ever serialised."""

    id: int = Field(exclude=True)
    seed: str = Field(exclude=True, repr=False)
    rules_version: int = Field(exclude=True)
    conditions: Conditions = Field(exclude=True)
    repeats: int = Field(exclude=True)
    weights: list[list[float]] = Field(exclude=True)
    opponents: int | None = Field(exclude=True)
    environments: list[dict[str, Any]] = Field(exclude=True)
    league_id: int = Field(exclude=True)
    kind: RunKind = Field(exclude=True)
    revision: int = Field(exclude=True)

    @property
    def grows(self) -> bool:
        """Entrants join it after launch, so its matches cannot share keys."""
        return self.kind != "league"

    @property
    def guards_keys(self) -> bool:
        """Whether a played match's key may still be used for another."""
        return not self.grows and self.status not in ENDED


def get_run(database: Engine, run_id: int) -> StoredRun:
    return _read(database, _RUNS.where(runs.c.id == run_id))[0]


def find_run(database: Engine, league: str, number: int | None = None) -> StoredRun:
    """A league's run of that number, or its latest."""
    query = _RUNS.where(leagues.c.name == league).order_by(runs.c.launched_at.desc()).limit(1)
    if found := _read(database, query if number is None else query.where(runs.c.number == number)):
        return found[0]
    with database.connect() as connection:
        names = connection.scalars(select(leagues.c.name)).all()
    if league in names:  # a competition's phase has its league before its first run
        raise NotFoundError(f"The league {league!r} has no run {number or 'yet'}.")
    raise NotFoundError(unknown_name("league", league, names))


def latest_runs(database: Engine) -> list[StoredRun]:
    """The latest run of every league, by name."""
    query = _RUNS.where(runs.c.kind != "checks").order_by(runs.c.launched_at)
    latest = {run.league: run for run in _read(database, query)}
    return [latest[name] for name in sorted(latest)]


def active_runs(database: Engine) -> list[StoredRun]:
    """Oldest first. One that is `running` with no runner was cut off by a crash."""
    return _read(database, _RUNS.where(runs.c.status.in_(ACTIVE)).order_by(runs.c.launched_at))


def set_status(database: Engine, run: StoredRun, status: RunStatus, **values: Any) -> None:
    finished_at = datetime.now(UTC) if status == "finished" else None
    change = update(runs).where(runs.c.id == run.id, runs.c.status.not_in(ENDED))
    with database.begin() as connection:
        connection.execute(change.values(status=status, finished_at=finished_at, **values))


def start(database: Engine, run: StoredRun) -> None:
    change = update(runs).where(runs.c.id == run.id, runs.c.status.in_(ACTIVE))
    with database.begin() as connection:
        connection.execute(change.values(status="running"))


def set_environments(database: Engine, run: StoredRun, kinds: list[dict[str, Any]]) -> None:
    with database.begin() as connection:
        connection.execute(update(runs).where(runs.c.id == run.id).values(environments=kinds))


def conclude(database: Engine, run_id: int, revision: int) -> None:
    """Mark a run as played out, unless it was stopped or given more matches since `revision`."""
    whole = runs.c.played == runs.c.planned
    change = update(runs).where(
        runs.c.id == run_id, runs.c.revision == revision, runs.c.status.in_(ACTIVE)
    )
    change = change.values(
        status=case((whole, "finished"), else_="incomplete"),
        finished_at=case((whole, datetime.now(UTC)), else_=null()),
    )
    with database.begin() as connection:
        connection.execute(change)


def revise(connection: Connection, run_id: int, *, planned: int = 0, played: int = 0) -> None:
    """Note a change to a run's entrants or results, and queue it if that gave it work."""
    this_run = update(runs).where(runs.c.id == run_id)
    counts = {"planned": runs.c.planned + planned, "played": runs.c.played + played}
    connection.execute(this_run.values(revision=runs.c.revision + 1, **counts))
    if planned or played:
        idle = runs.c.status.in_(["finished", "incomplete"])
        connection.execute(this_run.where(idle).values(status="queued", finished_at=None))


def control(database: Engine, run: StoredRun, action: Control) -> StoredRun:
    """Matches that are under way are played to their end, and count."""
    if action == "cancel" and run.grows:
        raise ConflictError("A ladder cannot be cancelled; pause it, or close its phase.")
    before, after = _CONTROLS[action]
    # A ladder that has caught up is finished only until the next submission.
    allowed = (*before, "finished") if run.grows else before
    change = update(runs).where(runs.c.id == run.id, runs.c.status.in_(allowed))
    with database.begin() as connection:
        changed = connection.execute(change.values(status=after, finished_at=None)).rowcount
    run = get_run(database, run.id)
    if not changed:
        raise ConflictError(f"Cannot {action} {run.league}: run {run.run} is {run.status}.")
    return run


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
        opponents=run.opponents,
        seed=run.seed if with_seed and not run.grows else None,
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
