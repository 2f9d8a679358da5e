"""Who is in which team."""

from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, select

from fairtick.competitions import Member
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.store import StoredCompetition
from fairtick_server.errors import ForbiddenError
from fairtick_server.storage.tables import accounts, members, teams


class Team(NamedTuple):
    id: int
    name: str


def team_of(connection: Connection, competition: StoredCompetition, caller: Caller) -> Team:
    query = (
        select(teams.c.id, teams.c.name)
        .join(members)
        .where(members.c.competition_id == competition.id)
        .where(members.c.account_id == caller.account_id)
    )
    if row := connection.execute(query).first():
        return Team(*row)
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
