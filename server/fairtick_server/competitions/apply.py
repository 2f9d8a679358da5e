"""Putting a competition's file into the database, for the first time or after an edit."""

from sqlalchemy import Connection, Engine, insert, select, update

from fairtick_server.competitions.file import CompetitionPlan, PhaseFile
from fairtick_server.competitions.secrecy import private_files
from fairtick_server.competitions.store import StoredCompetition, StoredPhase, lock
from fairtick_server.errors import ConflictError
from fairtick_server.leagues.launch import create_run, locked_league
from fairtick_server.leagues.plan import Plan
from fairtick_server.storage.tables import (
    competitions,
    entrants,
    leagues,
    phases,
    runs,
    submissions,
    submitted_entrants,
)


def apply(database: Engine, plan: CompetitionPlan) -> None:
    """All or nothing. Times, quotas and limits may always change; what has been played may not."""
    named = competitions.c.name == plan.file.name
    with database.begin() as connection:
        competition_id = connection.scalar(select(competitions.c.id).where(named))
        competition = lock(connection, competition_id or _create(connection, plan))
        stored = [phase.name for phase in competition.phases]
        if stored != [phase.name for phase in plan.file.phases[: len(stored)]]:
            raise ConflictError(
                f"{competition.name} has the phases {', '.join(stored)}. "
                "They cannot be renamed, moved or removed; new ones go after them."
            )
        changes = {
            "limits": plan.file.limits.model_dump(),
            "check_run_id": _check_run(connection, competition, plan.checks),
        }
        connection.execute(update(competitions).where(named).values(changes))
        for file, phase_plan in zip(plan.file.phases, plan.phases, strict=True):
            _store_phase(connection, competition, file, phase_plan)


def _create(connection: Connection, plan: CompetitionPlan) -> int:
    run_id = create_run(connection, _new_league(connection, plan.checks), plan.checks, "checks")
    row = insert(competitions).values(name=plan.file.name, limits={}, check_run_id=run_id)
    competition_id: int = connection.execute(row.returning(competitions.c.id)).scalar_one()
    return competition_id


def _new_league(connection: Connection, plan: Plan) -> int:
    if connection.scalar(select(leagues.c.id).where(leagues.c.name == plan.name)):
        raise ConflictError(f"The competition needs the name {plan.name!r}, which a league has.")
    return locked_league(connection, plan.name)


def _check_run(connection: Connection, competition: StoredCompetition, plan: Plan) -> int:
    run = connection.execute(select(runs).where(runs.c.id == competition.check_run_id)).one()
    if run.fingerprint == plan.fingerprint():
        return competition.check_run_id
    _cancel(connection, run.id)
    unchecked = update(submissions).where(
        submissions.c.phase_id.in_([phase.id for phase in competition.phases]),
        submissions.c.status.in_(["checking", "delayed"]),
    )
    connection.execute(unchecked.values(check_match_id=None))
    return create_run(connection, run.league_id, plan, "checks")


def _store_phase(
    connection: Connection, competition: StoredCompetition, file: PhaseFile, plan: Plan
) -> None:
    values = {
        **file.model_dump(include={"name", "kind", "quota", "daily_quota"}),
        "opens": file.opens,
        "closes": file.closes,
        "hidden": file.is_hidden,
        "private_files": sorted(private_files(plan.levels)),
        "plan": plan.model_dump(mode="json"),
    }
    old = next((phase for phase in competition.phases if phase.name == file.name), None)
    if old is None:
        league_id = _new_league(connection, plan)
        row = insert(phases).values(competition_id=competition.id, league_id=league_id, **values)
        connection.execute(row)
        return
    if old.run_id and _needs_a_new_run(connection, old, file, plan):
        _cancel(connection, old.run_id)
        values["run_id"] = None
    connection.execute(update(phases).where(phases.c.id == old.id).values(values))


def _needs_a_new_run(connection: Connection, old: StoredPhase, file: PhaseFile, plan: Plan) -> bool:
    if connection.scalar(select(runs.c.status).where(runs.c.id == old.run_id)) == "cancelled":
        return True
    if (old.kind, old.plan(connection).fingerprint()) == (file.kind, plan.fingerprint()):
        return False
    entered = select(submitted_entrants).join(entrants).where(entrants.c.run_id == old.run_id)
    if connection.execute(entered.limit(1)).first():
        raise ConflictError(
            f"Teams have played in the phase {old.name!r}, so its games, agents and rules are "
            "fixed. Put them back, and add a phase for the new ones."
        )
    return True


def _cancel(connection: Connection, run_id: int) -> None:
    connection.execute(update(runs).where(runs.c.id == run_id).values(status="cancelled"))
