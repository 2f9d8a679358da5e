"""A competition as the API shows it, and its grades."""

from sqlalchemy import Engine, select

from fairtick.competitions import Competition, Grade, Phase
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.store import StoredCompetition, StoredPhase, find_competition
from fairtick_server.competitions.teams import members_of
from fairtick_server.errors import ConflictError
from fairtick_server.leagues.runs import get_run
from fairtick_server.storage.tables import entrants, submissions, submitted_entrants
from fairtick_server.submissions.queries import unchecked_in


def describe(database: Engine, name: str, caller: Caller) -> Competition:
    with database.connect() as connection:
        competition = find_competition(connection, name)
    shown = [_describe_phase(database, competition, each, caller) for each in competition.phases]
    return Competition(name=name, limits=competition.limits, phases=shown)


def _describe_phase(
    database: Engine, competition: StoredCompetition, phase: StoredPhase, caller: Caller
) -> Phase:
    games, waiting_for = None, []
    with database.connect() as connection:
        if caller.is_admin or not phase.hidden:
            games = list(dict.fromkeys(level.game for level in phase.plan(connection).levels))
        if (phase.kind, phase.state, phase.run_id) == ("final", "closed", None):
            waiting_for = unchecked_in(connection, competition, phase)
    run = get_run(database, phase.run_id) if phase.run_id else None
    return Phase(**dict(phase), games=games, run=run, waiting_for=waiting_for)


def grades_of(database: Engine, competition: StoredCompetition, name: str | None) -> list[Grade]:
    """A row for each person on the roster, from the named phase or else the last."""
    from fairtick_server.rankings.leaderboard import leaderboard_of

    phase = competition.phase(name) if name else competition.phases[-1]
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
