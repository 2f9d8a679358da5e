"""Making and finding accounts."""

import unicodedata
from collections import defaultdict
from operator import itemgetter

from sqlalchemy import Connection, Engine, insert, select

from fairtick.competitions import Account, Identity, IssuedToken, Role
from fairtick.errors import unknown_name
from fairtick_server.accounts.tokens import FILE_ADMIN, Caller, issue_token, revoke_tokens
from fairtick_server.errors import ConflictError, NotFoundError
from fairtick_server.leagues.file import check_name
from fairtick_server.storage.tables import accounts, competitions, members, teams, tokens

_MEMBERSHIPS = select(members.c.account_id, competitions.c.name, teams.c.name).select_from(
    members.join(teams).join(competitions, competitions.c.id == teams.c.competition_id)
)


def account_name(text: str) -> str:
    """The one spelling of an email address, a user name or a student number."""
    name = check_name(unicodedata.normalize("NFC", text).strip().lower())
    if " " in name or "/" in name or name.startswith("."):
        raise ValueError("an account's name cannot hold a space or a slash, or start with a dot.")
    if name == FILE_ADMIN.name:
        raise ValueError(f"the name {name!r} is kept for the holder of admin.token.")
    return name


def find_account(connection: Connection, name: str) -> int | None:
    found: int | None = connection.scalar(select(accounts.c.id).where(accounts.c.name == name))
    return found


def insert_account(connection: Connection, name: str, role: Role) -> int:
    row = insert(accounts).values(name=name, role=role, full_name="", student_id="")
    account_id: int = connection.execute(row.returning(accounts.c.id)).scalar_one()
    return account_id


def add_admin(database: Engine, name: str) -> IssuedToken:
    with database.begin() as connection:
        if find_account(connection, name):
            raise ConflictError(f"There is already an account called {name!r}.")
        account_id = insert_account(connection, name, "admin")
        return IssuedToken(account=name, token=issue_token(connection, account_id))


def replace_token(database: Engine, name: str) -> IssuedToken:
    with database.begin() as connection:
        return IssuedToken(account=name, token=issue_token(connection, _id_of(connection, name)))


def revoke(database: Engine, name: str) -> None:
    with database.begin() as connection:
        revoke_tokens(connection, _id_of(connection, name))


def identity_of(database: Engine, caller: Caller) -> Identity:
    with database.connect() as connection:
        rows = connection.execute(_MEMBERSHIPS.where(members.c.account_id == caller.account_id))
        own = {competition: team for _, competition, team in rows}
    return Identity.model_validate({"name": caller.name, "role": caller.role, "teams": own})


def all_accounts(database: Engine) -> list[Account]:
    live = select(tokens).where(tokens.c.account_id == accounts.c.id, tokens.c.revoked_at.is_(None))
    query = select(accounts, live.exists().label("has_token"))
    with database.connect() as connection:
        own: defaultdict[int, dict[str, str]] = defaultdict(dict)
        for account_id, competition, team in connection.execute(_MEMBERSHIPS):
            own[account_id][competition] = team
        rows = sorted(connection.execute(query).mappings(), key=itemgetter("name"))
    return [Account(**row, teams=own[row["id"]]) for row in rows]


def _id_of(connection: Connection, name: str) -> int:
    if account_id := find_account(connection, name.lower()):
        return account_id
    raise NotFoundError(unknown_name("account", name, connection.scalars(select(accounts.c.name))))
