"""Launching, closing and revealing phases, and putting submissions into their leagues."""

import logging
from collections.abc import Mapping

from sqlalchemy import Connection, Engine, insert, select, update

from fairtick_server.competitions.store import StoredCompetition, StoredPhase, lock
from fairtick_server.errors import ConflictError
from fairtick_server.leagues.launch import add_newcomer, create_run, find_opponents
from fairtick_server.leagues.plan import Plan
from fairtick_server.leagues.runs import revise
from fairtick_server.matches.due import replan
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.storage.tables import entrants, phases, submissions, submitted_entrants
from fairtick_server.submissions.queries import agents_of, entries_of, unchecked_in

logger = logging.getLogger(__name__)


def launch_due(database: Engine, competition: StoredCompetition) -> None:
    with database.connect() as connection:  # so that polling takes no lock
        if not any(_is_due(connection, competition, each) for each in competition.phases):
            return
    with database.begin() as connection:
        _launch_due(connection, competition.id)


def _launch_due(connection: Connection, competition_id: int) -> None:
    competition = lock(connection, competition_id)
    for phase in competition.phases:
        if _is_due(connection, competition, phase):
            logger.info("Launching %s.", phase.league)
            _launch(connection, competition, phase)


def _is_due(connection: Connection, competition: StoredCompetition, phase: StoredPhase) -> bool:
    """A ladder starts when it opens; a final when it has closed and every entry is known."""
    if phase.run_id or phase.state == "upcoming":
        return False
    if phase.kind == "ladder":
        return True
    return (
        phase.state == "closed"
        and not unchecked_in(connection, competition, phase)
        and bool(entries_of(connection, competition, phase))
    )


def _launch(connection: Connection, competition: StoredCompetition, phase: StoredPhase) -> None:
    """With each team's entry as it stands."""
    plan, agents = plan_with_entries(connection, competition, phase)
    run_id = create_run(
        connection, phase.league_id, plan, "ladder" if phase.kind == "ladder" else "league"
    )
    _link(connection, run_id, agents)
    # Once a final's entries are frozen, a later closing time must not open it again.
    closed_at = phase.closed_at or (competition.now if phase.kind == "final" else None)
    change = update(phases).where(phases.c.id == phase.id)
    connection.execute(change.values(run_id=run_id, closed_at=closed_at))


def plan_with_entries(
    connection: Connection, competition: StoredCompetition, phase: StoredPhase
) -> tuple[Plan, dict[int, AgentSpec]]:
    """Also returns the entries, by their submissions' ids."""
    agents = agents_of(connection, entries_of(connection, competition, phase).values())
    plan = phase.plan(connection)
    plan.entrants += agents.values()
    return plan, agents


def add_submission(connection: Connection, run_id: int, submission_id: int) -> int:
    """Have a submission played in a run that grows, unranked. Returns its entrant's id."""
    present = select(entrants.c.id).join(submitted_entrants)
    present = present.where(
        entrants.c.run_id == run_id, submitted_entrants.c.submission_id == submission_id
    )
    if entrant_id := connection.scalar(present):
        return int(entrant_id)
    agents = agents_of(connection, [submission_id])
    new_id = add_newcomer(connection, run_id, agents[submission_id])
    _link(connection, run_id, agents)
    return new_id


def rank_entry(
    connection: Connection, competition: StoredCompetition, ladder: StoredPhase, team_id: int
) -> None:
    """Make a team's entry the one of its submissions that the ladder ranks."""
    if ladder.kind != "ladder" or ladder.run_id is None:
        return
    entry = entries_of(connection, competition, ladder).get(team_id)
    entrant_id = add_submission(connection, ladder.run_id, entry) if entry else 0
    own = select(submitted_entrants.c.entrant_id).join(submissions)
    change = update(entrants).where(
        entrants.c.run_id == ladder.run_id,
        entrants.c.id.in_(own.where(submissions.c.team_id == team_id)),
    )
    connection.execute(change.values(ranked=entrants.c.id == entrant_id))
    find_opponents(connection, ladder.run_id)
    revise(connection, ladder.run_id)
    replan(connection, ladder.run_id)


def close_phase(database: Engine, competition: StoredCompetition, name: str) -> None:
    with database.begin() as connection:
        competition = lock(connection, competition.id)
        phase = competition.phase(name)
        if phase.kind == "final" and not (
            entries_of(connection, competition, phase)
            or unchecked_in(connection, competition, phase)
        ):
            raise ConflictError("No team has an entry yet, so the final would be empty.")
        if phase.state != "closed":
            change = update(phases).where(phases.c.id == phase.id)
            connection.execute(change.values(closed_at=competition.now))
        _launch_due(connection, competition.id)


def reveal_phase(database: Engine, competition: StoredCompetition, name: str) -> None:
    phase = competition.phase(name)
    if phase.state != "closed":
        raise ConflictError(f"The phase {name!r} still takes submissions; close it first.")
    with database.begin() as connection:
        change = update(phases).where(phases.c.id == phase.id)
        connection.execute(change.values(revealed_at=competition.now))


def _link(connection: Connection, run_id: int, agents: Mapping[int, AgentSpec]) -> None:
    for submission_id, agent in agents.items():
        named = select(entrants.c.id).filter_by(run_id=run_id, name=agent.name).scalar_subquery()
        link = insert(submitted_entrants).values(entrant_id=named, submission_id=submission_id)
        connection.execute(link)
