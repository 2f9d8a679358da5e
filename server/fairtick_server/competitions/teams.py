"""Who is in which team."""

import unicodedata
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, Engine, delete, insert, select, update

from fairtick.competitions import Enrolled, Enrolment, Member
from fairtick_server.accounts.store import find_account, insert_account
from fairtick_server.accounts.tokens import Caller, issue_token
from fairtick_server.competitions.roster import Person, Roster
from fairtick_server.competitions.store import StoredCompetition, lock
from fairtick_server.errors import ForbiddenError
from fairtick_server.storage.tables import accounts, members, teams


class Team(NamedTuple):
    id: int
    name: str


def team_of(connection: Connection, competition: StoredCompetition, caller: Caller) -> Team:
    if team := _current_team(connection, competition, caller.account_id):
        return team
    raise ForbiddenError(f"{caller.name} is not on the roster of {competition.name}.")


def members_of(connection: Connection, competition: StoredCompetition) -> list[tuple[int, Member]]:
    """Each with its team's id."""
    query = (
        select(accounts.c.name.label("account"), accounts.c.full_name, accounts.c.student_id)
        .add_columns(teams.c.name.label("team"), members.c.team_id)
        .select_from(members.join(accounts).join(teams))
        .where(members.c.competition_id == competition.id)
    )
    rows = sorted(connection.execute(query).mappings(), key=itemgetter("account"))
    return [(row["team_id"], Member(**row)) for row in rows]


def enrol(database: Engine, competition: StoredCompetition, roster: Roster) -> Enrolment:
    """Add or update everyone on the roster, all or none. Nobody is removed."""
    enrolled = []
    with database.begin() as connection:
        lock(connection, competition.id)
        rows = connection.execute(select(teams).where(teams.c.competition_id == competition.id))
        known = {_key(row.name): Team(row.id, row.name) for row in rows}
        for person in roster.people:
            account_id, token = _account(connection, person)
            team = None if person.team else _current_team(connection, competition, account_id)
            # Team names are public, so one who enters alone is not named after their account.
            name = team.name if team else person.team or f"solo-{account_id}"
            if _key(name) not in known:
                row = insert(teams).values(competition_id=competition.id, name=name)
                team_id = connection.execute(row.returning(teams.c.id)).scalar_one()
                known[_key(name)] = Team(team_id, name)
            team = known[_key(name)]
            member = {"account_id": account_id, "competition_id": competition.id}
            connection.execute(delete(members).filter_by(**member))
            connection.execute(insert(members).values(team_id=team.id, **member))
            enrolled.append(Enrolled(**person._replace(team=team.name)._asdict(), token=token))
    return Enrolment(members=enrolled, ignored_columns=roster.ignored_columns)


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


def _current_team(
    connection: Connection, competition: StoredCompetition, account_id: int | None
) -> Team | None:
    query = (
        select(teams.c.id, teams.c.name)
        .join(members)
        .where(members.c.competition_id == competition.id, members.c.account_id == account_id)
    )
    row = connection.execute(query).first()
    return Team(*row) if row else None


def _key(team: str) -> str:
    """Spellings that differ only in case or in the width of their letters are one team."""
    return unicodedata.normalize("NFKC", team).casefold()
