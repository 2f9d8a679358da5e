"""A competition as the API shows it."""

from sqlalchemy import Engine

from fairtick.competitions import Competition, Phase
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.store import StoredCompetition, StoredPhase, find_competition
from fairtick_server.leagues.runs import get_run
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
