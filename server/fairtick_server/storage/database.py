"""Opening the database, and bringing it up to date."""

import os
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.engine.interfaces import ExceptionContext
from sqlalchemy.exc import ArgumentError, IntegrityError

import fairtick_games
import fairtick_migrations
from fairtick.errors import FairtickError
from fairtick_server.storage.tables import metadata

_BUSY_SECONDS = 60


class StorageError(FairtickError):
    """The database cannot be opened, read or written."""


def data_folder() -> Path:
    folder: Path = fairtick_games.home()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def open_database() -> Engine:
    """The database of `FAIRTICK_DATABASE_URL`, or else a SQLite file in `FAIRTICK_HOME`."""
    try:
        engine = create_engine(os.environ.get("FAIRTICK_DATABASE_URL") or _private_file())
    except (ArgumentError, ImportError) as error:
        raise StorageError(f"FAIRTICK_DATABASE_URL cannot be used: {error}") from None
    event.listen(engine, "handle_error", _explain)
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
    with engine.connect() as connection:
        if not _is_current(connection):
            _migrate(connection)
    return engine


def _private_file() -> URL:
    path = data_folder() / "fairtick.sqlite"
    # It holds the runs' secrets. Never open an existing one: closing it drops SQLite's locks.
    if not path.exists():
        path.touch(mode=0o600)
    return URL.create("sqlite", database=str(path), query={"timeout": str(_BUSY_SECONDS)})


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # A power cut can then cost the last few results, which are played again, but never the file.
    connection.execute("PRAGMA synchronous = NORMAL")


def _explain(context: ExceptionContext) -> None:
    if not isinstance(context.sqlalchemy_exception, IntegrityError | None):
        # Without the statement's parameters, which may be secrets.
        raise StorageError(f"The database failed: {context.original_exception}")


def _is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in fairtick_migrations.REVISIONS:
        raise StorageError("A newer Fairtick has written this database; upgrade to open it.")
    return bool(revision == fairtick_migrations.REVISIONS[-1])


def _migrate(connection: Connection) -> None:
    from filelock import FileLock

    with FileLock(data_folder() / "migration.lock"):
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # The driver opens no transaction for DDL, and half a migration must not be left.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        fairtick_migrations.upgrade(connection, metadata)
        connection.commit()
