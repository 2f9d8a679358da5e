"""From `checking` to `ready` or `rejected`; or to `delayed`, by a fault of ours."""

import logging

from sqlalchemy import ColumnElement, Connection, Engine, func, select, update

from fairtick.competitions import Limits, Submission
from fairtick_server.competitions import phases
from fairtick_server.competitions.store import StoredCompetition, find_competition, lock
from fairtick_server.containers.images import BadImageError
from fairtick_server.errors import ConflictError
from fairtick_server.leagues.backlog import MAX_ATTEMPTS
from fairtick_server.playing.agents import AgentSpec, contained_python_agent, image_agent
from fairtick_server.storage.tables import (
    attempt_seats,
    attempts,
    results,
    seats,
    submissions,
    teams,
)
from fairtick_server.submissions.files import submissions_folder
from fairtick_server.submissions.folders import BadFolderError, unpack
from fairtick_server.submissions.images import load_image
from fairtick_server.submissions.limits import limits_for
from fairtick_server.submissions.queries import IS_UNCHECKED, NAMED_SUBMISSIONS

DELAYED = "A fault of the server's held it up. It will be checked again, and uses no quota."

logger = logging.getLogger(__name__)


def unprepared(database: Engine, *, with_delayed: bool) -> list[Submission]:
    """Those that have no check match yet, oldest first."""
    waiting = IS_UNCHECKED if with_delayed else submissions.c.status == "checking"
    query = NAMED_SUBMISSIONS.where(waiting, submissions.c.check_match_id.is_(None))
    with database.connect() as connection:
        return [Submission(**row, entered=False) for row in connection.execute(query).mappings()]


def prepare(database: Engine, submission: Submission) -> None:
    """Unpack or load it, and queue its check match."""
    with database.connect() as connection:
        competition = find_competition(connection, submission.competition)
    this = submissions.c.id == submission.id
    try:
        agent = _agent_of(submission, limits_for(submission.size, competition.limits))
    except Exception as error:
        with database.begin() as connection:
            if isinstance(error, BadFolderError | BadImageError):
                _change(connection, this, status="rejected", reason=str(error))
            else:
                logger.warning("Submission %d is delayed: %r", submission.id, error)
                _delay(connection, this)
        return
    with database.begin() as connection:
        competition = lock(connection, competition.id)
        if _change(connection, this, agent=agent.model_dump(mode="json")):
            entrant_id = phases.add_submission(connection, competition.check_run_id, submission.id)
            match = select(seats.c.match_id).filter_by(entrant_id=entrant_id, seat=0)
            _change(connection, this, check_match_id=match.scalar_subquery())


def settle(database: Engine) -> None:
    """Act on every check match that has ended."""
    voids = select(func.count()).where(attempts.c.match_id == submissions.c.check_match_id)
    query = (
        NAMED_SUBMISSIONS.add_columns(attempt_seats.c.ending, attempt_seats.c.reason.label("cause"))
        .add_columns(voids.scalar_subquery().label("tries"), teams.c.competition_id)
        .outerjoin(results, results.c.match_id == submissions.c.check_match_id)
        .outerjoin(attempt_seats, attempt_seats.c.attempt_id == results.c.attempt_id)
        .where(IS_UNCHECKED)
        # A two-player check has a row for each seat. The first verdict stands, so forfeits lead.
        .order_by(attempt_seats.c.ending == "finished", attempt_seats.c.seat)
    )
    with database.connect() as connection:
        rows = connection.execute(query).all()
    for row in rows:
        is_stuck = row.status == "checking" and row.tries >= MAX_ATTEMPTS
        if not (row.ending or is_stuck):
            continue  # this runs at every poll, and a transaction would hold up other writers
        this = submissions.c.id == row.id
        with database.begin() as connection:
            if row.ending == "finished":
                competition = lock(connection, row.competition_id)
                if _change(connection, this, status="ready", reason=None):
                    _join_ladders(connection, competition, row.id, row.team_id, row.phase_id)
            elif row.ending:
                reason = f"In its check match, the agent {row.cause}."
                _change(connection, this, status="rejected", reason=reason)
            else:
                _delay(connection, this)


def reject(database: Engine, submission: Submission, reason: str) -> None:
    """Give up on one that cannot be checked, so that it holds up no final."""
    with database.begin() as connection:
        if not _change(
            connection, submissions.c.id == submission.id, status="rejected", reason=reason
        ):
            raise ConflictError(f"Submission {submission.id} has been checked already.")


def _agent_of(submission: Submission, limits: Limits) -> AgentSpec:
    if submission.kind == "image":
        return image_agent(submission.entrant, load_image(submission.sha256, limits))
    folder = unpack(submissions_folder() / submission.sha256, submission.kind, limits)
    return contained_python_agent(submission.entrant, folder)


def _join_ladders(
    connection: Connection,
    competition: StoredCompetition,
    submission_id: int,
    team_id: int,
    phase_id: int,
) -> None:
    """Its own, even if that closed during the check, and one that has opened since."""
    for phase in competition.phases:
        if phase.kind == "ladder" and phase.run_id:
            if phase.id == phase_id:
                phases.add_submission(connection, phase.run_id, submission_id)
            if phase.id >= phase_id:
                phases.rank_entry(connection, competition, phase, team_id)


def _delay(connection: Connection, which: ColumnElement[bool]) -> None:
    _change(connection, which, status="delayed", reason=DELAYED, excused=True)


def _change(connection: Connection, which: ColumnElement[bool], **values: object) -> bool:
    """A verdict is final, so this changes only a submission that has none."""
    change = update(submissions).where(which, IS_UNCHECKED).values(values)
    return bool(connection.execute(change).rowcount)
