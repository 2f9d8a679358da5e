"""Issuing, recognising and revoking tokens. Only their hashes are stored."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256

from sqlalchemy import Connection, Engine, insert, select, update

from fairtick.competitions import Role
from fairtick_server.errors import UnauthorizedError
from fairtick_server.storage.tables import accounts, tokens


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role | None
    account_id: int | None = None

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"


PUBLIC = Caller("public", None)
FILE_ADMIN = Caller("admin", "admin")
"""Whoever can read the data folder's `admin.token`."""


def issue_token(connection: Connection, account_id: int) -> str:
    """An account has one token at a time, so this revokes any other."""
    revoke_tokens(connection, account_id)
    token = f"ft_{secrets.token_hex(24)}"
    row = {"sha256": hash_of(token), "account_id": account_id, "created_at": datetime.now(UTC)}
    connection.execute(insert(tokens), row)
    return token


def revoke_tokens(connection: Connection, account_id: int) -> None:
    live = update(tokens).where(tokens.c.account_id == account_id, tokens.c.revoked_at.is_(None))
    connection.execute(live.values(revoked_at=datetime.now(UTC)))


def holder_of(database: Engine, token_hash: str) -> Caller:
    query = (
        select(accounts.c.name, accounts.c.role, accounts.c.id)
        .join(tokens)
        .where(tokens.c.sha256 == token_hash, tokens.c.revoked_at.is_(None))
    )
    with database.connect() as connection:
        if row := connection.execute(query).first():
            return Caller(*row)
    raise UnauthorizedError("This token is unknown or revoked. The organiser can issue a new one.")


def hash_of(token: str) -> str:
    # 192 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return sha256(token.encode()).hexdigest()
