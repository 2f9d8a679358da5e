"""Putting a roster's people into accounts and teams."""

import unicodedata
from itertools import count

from sqlalchemy import Connection, Engine, delete, insert, select, update

from fairtick.competitions import Enrolled, Enrolment
from fairtick_server.accounts.store import find_account, insert_account
from fairtick_server.accounts.tokens import issue_token
from fairtick_server.competitions.phases import rank_entry
from fairtick_server.competitions.roster import NO_TEAM, WHOLE_NUMBER, Person, Roster
from fairtick_server.competitions.store import StoredCompetition, lock
from fairtick_server.competitions.teams import Team
from fairtick_server.storage.tables import accounts, members, teams


def enrol(database: Engine, competition: StoredCompetition, roster: Roster) -> Enrolment:
    """Add or update everyone on the roster, all or none. Nobody is removed."""
    enrolled = []
    with database.begin() as connection:
        competition = lock(connection, competition.id)
        rows = connection.execute(select(teams).where(teams.c.competition_id == competition.id))
        known = {_key(row.name): Team(row.id, row.name) for row in rows}
        older_teams = set(known.values())
        before = _teams_by_account(connection, competition)
        for person in roster.people:
            account_id, token = _account(connection, person)
            former = before.get(account_id)
            kept = former.name if former and not NO_TEAM.fullmatch(former.name) else ""
            name = person.team or kept or _solo_name(account_id, known)
            if _key(name) not in known:
                row = insert(teams).values(competition_id=competition.id, name=name)
                team_id = connection.execute(row.returning(teams.c.id)).scalar_one()
                known[_key(name)] = Team(team_id, name)
            team = known[_key(name)]
            if team != former:
                member = {"account_id": account_id, "competition_id": competition.id}
                if former:
                    connection.execute(delete(members).filter_by(**member))
                connection.execute(insert(members), {"team_id": team.id, **member})
            enrolled.append(Enrolled(**person._replace(team=team.name)._asdict(), token=token))
        had_members = set(before.values())
        has_members = set(_teams_by_account(connection, competition).values())
        if phase := competition.open_phase:  # a team is ranked only while someone is in it
            for team in (had_members ^ has_members) & older_teams:
                rank_entry(connection, competition, phase, team.id)
    return Enrolment(
        members=enrolled,
        ignored_columns=roster.ignored_columns,
        emptied_teams=sorted(team.name for team in had_members - has_members),
    )


def _teams_by_account(connection: Connection, competition: StoredCompetition) -> dict[int, Team]:
    query = select(members.c.account_id, teams.c.id, teams.c.name).join(teams)
    rows = connection.execute(query.where(members.c.competition_id == competition.id))
    return {row.account_id: Team(row.id, row.name) for row in rows}


def _account(connection: Connection, person: Person) -> tuple[int, str | None]:
    """Its id, and its token if it is new."""
    account_id, token = find_account(connection, person.account), None
    if account_id is None:
        account_id = insert_account(connection, person.account, "contestant")
        token = issue_token(connection, account_id)
    details = {"full_name": person.full_name, "student_id": person.student_id}
    if given := {key: value for key, value in details.items() if value}:
        connection.execute(update(accounts).where(accounts.c.id == account_id).values(given))
    return account_id, token


def _solo_name(account_id: int, known: dict[str, Team]) -> str:
    """Team names are public, so one who enters alone is not named after their account."""
    return next(name for number in count(account_id) if (name := f"solo-{number}") not in known)


def _key(team: str) -> str:
    """Spellings that differ only in case, letters' width, a last full stop or .0 are one team."""
    return WHOLE_NUMBER.sub(r"\1", unicodedata.normalize("NFKC", team).casefold()).removesuffix(".")
