"""Reading submissions, and which of them each team has entered."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, Engine, select, true

from fairtick.competitions import Submission, SubmissionReport
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.store import StoredCompetition, StoredPhase, find_competition
from fairtick_server.errors import NotFoundError
from fairtick_server.matches.queries import MAX_ID, get_kept, get_match
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.storage.database import open_database
from fairtick_server.storage.tables import (
    accounts,
    competitions,
    members,
    phases,
    results,
    submissions,
    teams,
)

IS_UNCHECKED = submissions.c.status.in_(["checking", "delayed"])
IS_READY = submissions.c.status == "ready"

NAMED_SUBMISSIONS = (
    select(submissions, competitions.c.name.label("competition"), phases.c.name.label("phase"))
    .add_columns(teams.c.name.label("team"), accounts.c.name.label("account"))
    .select_from(
        submissions.join(teams).join(accounts).join(phases, phases.c.id == submissions.c.phase_id)
    )
    .join(competitions, competitions.c.id == teams.c.competition_id)
    .order_by(submissions.c.id)
)


def entries_of(
    connection: Connection, competition: StoredCompetition, phase: StoredPhase
) -> dict[int, int]:
    """The id of each team's entry for a phase, by its id. One that everyone left has none."""
    query = (
        select(submissions.c.team_id, submissions.c.id)
        .where(IS_READY, _sent_by_the_end_of(competition, phase))
        .where(submissions.c.team_id.in_(select(members.c.team_id)))
        .order_by(submissions.c.chosen_at, submissions.c.id)
    )
    return {row.team_id: row.id for row in connection.execute(query)}


def unchecked_in(
    connection: Connection, competition: StoredCompetition, phase: StoredPhase
) -> list[int]:
    """The submissions that may yet become entries for a phase."""
    query = select(submissions.c.id).where(IS_UNCHECKED, _sent_by_the_end_of(competition, phase))
    return list(connection.scalars(query.order_by(submissions.c.id)))


def agents_of(connection: Connection, ids: Iterable[int]) -> dict[int, AgentSpec]:
    query = select(submissions.c.id, submissions.c.agent).where(submissions.c.id.in_(list(ids)))
    rows = connection.execute(query.order_by(submissions.c.id))
    return {row.id: AgentSpec(**row.agent) for row in rows}


def ready_agent(number: str) -> AgentSpec:
    """For a league file's `submission:NUMBER`. Raises `ValueError` if there is none."""
    wanted = int(number) if number.isdecimal() and len(number) < 10 else 0
    database = open_database()
    with database.connect() as connection:
        spec = connection.scalar(
            select(submissions.c.agent).where(submissions.c.id == wanted, IS_READY)
        )
    database.dispose()
    if spec is None:
        raise ValueError(f"no submission {number[:20]} is ready.")
    return AgentSpec(**spec)


def list_submissions(
    connection: Connection, competition: StoredCompetition, caller: Caller, team: str | None
) -> list[Submission]:
    query = NAMED_SUBMISSIONS.where(competitions.c.id == competition.id, _visible_to(caller))
    rows = connection.execute(query if team is None else query.where(teams.c.name == team))
    entered = set(entries_of(connection, competition, competition.phases[-1]).values())
    return [Submission(**row, entered=row["id"] in entered) for row in rows.mappings()]


def report_of(database: Engine, submission_id: int, caller: Caller) -> SubmissionReport:
    """Another team's is not found, like one that does not exist."""
    query = (
        NAMED_SUBMISSIONS.add_columns(results.c.match_id)
        .outerjoin(results, results.c.match_id == submissions.c.check_match_id)
        .where(submissions.c.id == (submission_id if 0 < submission_id <= MAX_ID else 0))
        .where(_visible_to(caller))
    )
    with database.connect() as connection:
        row = connection.execute(query).mappings().first()
        if row is None:
            raise NotFoundError(f"You have no submission {submission_id}.")
        competition = find_competition(connection, row["competition"])
        entry = entries_of(connection, competition, competition.phases[-1]).get(row["team_id"])
    kept = get_kept(database, row["match_id"]) if row["match_id"] else None
    # Of a two-player check, the seat in which it failed, if it did.
    played = get_match(database, row["match_id"]).seats if kept else []
    seat = next((index for index, each in enumerate(played) if each.ending != "finished"), 0)
    return SubmissionReport(
        **row,
        entered=entry == submission_id,
        log=kept.logs[seat] if kept else None,
        times=kept.times()[seat] if kept else None,
    )


def _sent_by_the_end_of(competition: StoredCompetition, last: StoredPhase) -> ColumnElement[bool]:
    return submissions.c.phase_id.in_(
        [each.id for each in competition.phases if each.id <= last.id]
    )


def _visible_to(caller: Caller) -> ColumnElement[bool]:
    own = select(members.c.team_id).where(members.c.account_id == caller.account_id)
    return true() if caller.is_admin else submissions.c.team_id.in_(own)
