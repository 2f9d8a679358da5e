"""A team's choice of its entry."""

from sqlalchemy import Engine, update

from fairtick.competitions import Submission
from fairtick_server.competitions import phases
from fairtick_server.competitions.store import StoredCompetition, find_competition, lock
from fairtick_server.errors import ConflictError
from fairtick_server.storage.tables import submissions


def enter(database: Engine, submission: Submission) -> None:
    """Make a submission its team's entry."""
    if submission.status != "ready":
        raise ConflictError(f"Submission {submission.id} is {submission.status}, not ready.")
    with database.begin() as connection:
        competition = lock(connection, find_competition(connection, submission.competition).id)
        if _entries_are_frozen(competition):
            raise ConflictError(f"The entries of {competition.name} are frozen.")
        choose = update(submissions).where(submissions.c.id == submission.id)
        choose = choose.values(chosen_at=competition.now).returning(submissions.c.team_id)
        team_id = connection.execute(choose).scalar_one()
        if competition.open_phase:
            phases.rank_entry(connection, competition, competition.open_phase, team_id)


def _entries_are_frozen(competition: StoredCompetition) -> bool:
    closed = [phase for phase in competition.phases if phase.state == "closed"]
    return closed == competition.phases or any(
        phase.kind == "final" and phase.run_id is None for phase in closed
    )
