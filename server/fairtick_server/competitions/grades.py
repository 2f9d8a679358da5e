"""Each person's result in a phase."""

from sqlalchemy import Engine, select

from fairtick.competitions import Grade
from fairtick_server.competitions.store import StoredCompetition
from fairtick_server.competitions.teams import members_of
from fairtick_server.errors import ConflictError
from fairtick_server.leagues.runs import get_run
from fairtick_server.storage.tables import entrants, submissions, submitted_entrants
from fairtick_server.submissions.queries import unchecked_in


def grades_of(database: Engine, competition: StoredCompetition, name: str | None) -> list[Grade]:
    """A row for each person on the roster, from the named phase or else the last."""
    from fairtick_server.rankings.leaderboard import leaderboard_of

    phase = competition.phase(name) if name else competition.phases[-1]
    with database.connect() as connection:
        waiting = unchecked_in(connection, competition, phase)
    if waiting and phase.state == "closed":
        raise ConflictError(
            "These submissions came in time, and are not checked yet: "
            f"{', '.join(map(str, waiting))}. Grades need them all."
        )
    if phase.run_id is None:
        raise ConflictError(f"The phase {phase.name!r} has not been played yet.")
    run = get_run(database, phase.run_id)
    if run.played < run.planned:
        raise ConflictError(
            f"{run.league} is {run.status}, at {run.played} of {run.planned} matches; "
            "grades need them all."
        )
    standings = {row.agent: row.model_dump() for row in leaderboard_of(database, run).standings}
    query = (
        select(submissions.c.team_id, submissions.c.id, entrants.c.name)
        .select_from(entrants.join(submitted_entrants).join(submissions))
        .where(entrants.c.run_id == run.id, entrants.c.name.in_(standings))
    )
    with database.connect() as connection:
        results = {
            team_id: {"submission": submission_id, **standings[entrant]}
            for team_id, submission_id, entrant in connection.execute(query)
        }
        people = members_of(connection, competition)
    return [Grade(**dict(member), **results.get(team_id, {})) for team_id, member in people]
