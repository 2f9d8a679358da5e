"""Opening the database, and bringing it up to date."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError

import fairtick_games
import fairtick_migrations
from fairtick_server.storage.errors import StorageError as StorageError
from fairtick_server.storage.errors import explain
from fairtick_server.storage.locks import lock_file
from fairtick_server.storage.postgres import postgres_engine, take_turn_to_write
from fairtick_server.storage.tables import metadata

_BUSY_SECONDS = 60
# It never quotes the URL, in which a misplaced password could be anywhere.
_BAD_URL = (
    "FAIRTICK_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE or "
    "sqlite:///FILE. In a password, write @ as %40 and % as %25."
)


def data_folder() -> Path:
    folder: Path = fairtick_games.home()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot keep data in {folder}: {error.strerror}. Name another folder in FAIRTICK_HOME."
        ) from None
    return folder


def open_database() -> Engine:
    """The database of `FAIRTICK_DATABASE_URL`, or else a SQLite file in `FAIRTICK_HOME`."""
    engine = connect_database()
    with engine.connect() as connection:
        if revision_of(connection) != fairtick_migrations.REVISIONS[-1]:
            begin_writing(connection)
            revision_of(connection)  # a newer version may have come first
            fairtick_migrations.upgrade(connection, metadata)
            connection.commit()
    return engine


def connect_database() -> Engine:
    """The same, with its tables as they are."""
    try:
        url = _configured_url()
        is_sqlite = url.get_backend_name() == "sqlite"
        engine = _sqlite_engine(url) if is_sqlite else postgres_engine(url, _BUSY_SECONDS)
    except (ArgumentError, ValueError):
        raise StorageError(_BAD_URL) from None
    event.listen(engine, "handle_error", explain)
    return engine


def revision_of(connection: Connection) -> str | None:
    """The last migration that the database has had. Refuses one that this version lacks."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in fairtick_migrations.REVISIONS:
        raise StorageError("A newer Fairtick has written this database; upgrade to open it.")
    return revision


def begin_writing(connection: Connection) -> None:
    """Start a transaction that is the only writer, and that covers changes to the tables too."""
    connection.rollback()
    if connection.dialect.name != "sqlite":
        take_turn_to_write(connection)
        return
    with lock_file(connection.engine, "migration"):  # this switch does not wait when busy
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    connection.exec_driver_sql("BEGIN IMMEDIATE")


@contextmanager
def snapshot(database: Engine) -> Iterator[Connection]:
    """A connection that reads the database as it was at its first query. No writer waits for it."""
    with database.connect() as connection:
        if database.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def _configured_url() -> URL:
    given = os.environ.get("FAIRTICK_DATABASE_URL", "").strip()
    if not given:
        return URL.create("sqlite", database=str(data_folder() / "fairtick.sqlite"))
    url = make_url(given)
    if url.get_backend_name() == "sqlite":
        is_sound = url.database not in (None, "", ":memory:")
    else:
        # The rest of a password with a bare @ would be taken for the host, and named in errors.
        has_stray_at = "@" in f"{url.host}{url.database}{list(url.query)}"
        is_sound = url.get_backend_name() in ("postgres", "postgresql") and not has_stray_at
    if not (is_sound and given.isprintable()):
        raise StorageError(_BAD_URL)
    return url


def _sqlite_engine(url: URL) -> Engine:
    path = Path(url.database or "").absolute()
    url = url.set(database=str(path), query={"timeout": str(_BUSY_SECONDS), **url.query})
    engine = create_engine(url, hide_parameters=True)
    # It holds the runs' secrets. Never open an existing one: closing it drops SQLite's locks.
    if not path.exists():
        path.touch(mode=0o600)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # A power cut can then cost the last few results, which are played again, but never the file.
    connection.execute("PRAGMA synchronous = NORMAL")
