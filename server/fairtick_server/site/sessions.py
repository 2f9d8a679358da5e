"""Who has signed in. A browser holds only a random key, and the database only hashes."""

import secrets
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine, delete, insert, select

from fairtick_server.accounts.tokens import hash_of
from fairtick_server.storage.tables import sessions

COOKIE = "fairtick_session"
LIFETIME_SECONDS = 24 * 3600
MAX_PER_TOKEN = 10


def open_session(database: Engine, token: str) -> str:
    """Returns its key. Past the limit, this token's oldest session ends: never somebody else's."""
    key, now = secrets.token_urlsafe(32), datetime.now(UTC)
    ends_at = now + timedelta(seconds=LIFETIME_SECONDS)
    row = {"sha256": hash_of(key), "token_sha256": hash_of(token), "ends_at": ends_at}
    own = select(sessions.c.sha256).filter_by(token_sha256=hash_of(token))
    surplus = own.order_by(sessions.c.ends_at.desc()).offset(MAX_PER_TOKEN)
    has_ended = (sessions.c.ends_at <= now) | sessions.c.sha256.in_(surplus)
    with database.begin() as connection:
        connection.execute(insert(sessions), row)
        connection.execute(delete(sessions).where(has_ended))
    return key


def token_hash_of(database: Engine, key: str) -> str | None:
    """Of the token that opened the session, unless that has ended."""
    query = select(sessions.c.token_sha256).filter_by(sha256=hash_of(key))
    with database.connect() as connection:
        found: str | None = connection.scalar(query.where(sessions.c.ends_at > datetime.now(UTC)))
    return found


def close_session(database: Engine, key: str) -> None:
    if token_hash_of(database, key):  # or any visitor could take the writer's turn
        with database.begin() as connection:
            connection.execute(delete(sessions).filter_by(sha256=hash_of(key)))
