"""Whether a team may submit now, and recording that it has."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Engine, insert, select

from fairtick.competitions import Allowance, SubmissionKind
from fairtick.errors import FairtickError
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.store import StoredCompetition, lock
from fairtick_server.competitions.teams import team_of
from fairtick_server.containers.agent_image import check_can_run
from fairtick_server.errors import BusyError, ConflictError, QuotaError, UnavailableError
from fairtick_server.storage.tables import submissions
from fairtick_server.submissions.files import Upload


def admit(
    database: Engine, competition: StoredCompetition, caller: Caller, kind: SubmissionKind
) -> Allowance:
    """Raises the refusal that an upload would meet, before any of it is read."""
    with database.connect() as connection:
        allowance = _allowance(connection, competition, caller)
    try:
        check_can_run(python=kind != "image")
    except FairtickError as error:
        raise UnavailableError(
            f"The server cannot run submissions now; no quota was used. For the organiser: {error}"
        ) from None
    return allowance


def record(
    database: Engine,
    competition: StoredCompetition,
    caller: Caller,
    kind: SubmissionKind,
    upload: Upload,
) -> int:
    """Keep an upload that has arrived whole, if it is still allowed. Returns its id."""
    upload.finish()
    with database.begin() as connection:
        competition = lock(connection, competition.id)
        allowance = _allowance(connection, competition, caller)
        upload.keep()
        row = insert(submissions).values(
            team_id=team_of(connection, competition, caller).id,
            account_id=caller.account_id,
            phase_id=competition.phase(allowance.phase).id,
            kind=kind,
            sha256=upload.sha256,
            size=upload.size,
            status="checking",
            excused=False,
            created_at=competition.now,
            chosen_at=competition.now,
        )
        submission_id: int = connection.execute(row.returning(submissions.c.id)).scalar_one()
    return submission_id


def _allowance(connection: Connection, competition: StoredCompetition, caller: Caller) -> Allowance:
    team, phase = team_of(connection, competition, caller), competition.open_phase
    if phase is None or phase.quota == 0:
        raise ConflictError(_why_closed(competition))

    def sent(since: timedelta | None, *conditions: ColumnElement[bool]) -> list[datetime]:
        query = select(submissions.c.created_at).where(
            submissions.c.team_id == team.id, *conditions
        )
        if since:
            query = query.where(submissions.c.created_at > competition.now - since)
        return list(connection.scalars(query.order_by(submissions.c.created_at)))

    hour, day, left = timedelta(hours=1), timedelta(days=1), []
    counts = (
        submissions.c.phase_id == phase.id,
        submissions.c.status != "rejected",
        ~submissions.c.excused,
    )
    if phase.quota:
        left.append(phase.quota - len(sent(None, *counts)))
        if left[-1] <= 0:
            raise QuotaError(f"Your team has used its quota of {phase.quota} for {phase.name}.")
    if phase.daily_quota:
        today = sent(day, *counts)
        left.append(phase.daily_quota - len(today))
        if left[-1] <= 0:
            raise QuotaError(
                f"Your team has used its quota of {phase.daily_quota} in 24 hours. "
                f"The next is free at {_time(today[-phase.daily_quota] + day)}."
            )
    rate = competition.limits.uploads_per_hour
    if len(lately := sent(hour)) >= rate:
        raise BusyError(
            f"A team may upload {rate} times an hour. Try again at {_time(lately[-rate] + hour)}."
        )
    return Allowance(
        team=team.name, phase=phase.name, left=min(left, default=None), limits=competition.limits
    )


def _why_closed(competition: StoredCompetition) -> str:
    following = next((each for each in competition.phases if each.state == "upcoming"), None)
    if following and following.opens and following.quota != 0:
        return f"{competition.name} takes no submissions until {_time(following.opens)}."
    return f"{competition.name} is closed to submissions."


def _time(instant: datetime) -> str:
    return f"{instant:%Y-%m-%d %H:%M:%S %Z}"
