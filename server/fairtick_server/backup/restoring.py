"""Restoring a backup into an installation that holds nothing yet. It never overwrites."""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from io import BufferedReader
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from pydantic import ValidationError
from sqlalchemy import Connection, select

import fairtick_migrations
from fairtick_server.backup import rows
from fairtick_server.backup.manifest import (
    FORMAT,
    KEPT_FILES,
    MANIFEST,
    TOKEN_FILE,
    BackupError,
    Manifest,
    table_entry,
)
from fairtick_server.storage.database import (
    begin_writing,
    connect_database,
    data_folder,
    revision_of,
)
from fairtick_server.storage.locks import holding_job
from fairtick_server.storage.tables import metadata
from fairtick_server.submissions.files import submissions_folder

_CHUNK_BYTES = 1_000_000


def restore(path: Path) -> Manifest:
    """The database gets all of it or nothing, and ends at this version's revision."""
    try:
        with ZipFile(path) as archive:
            return _restore(archive)
    except (BadZipFile, zlib.error, EOFError, KeyError, ValidationError, json.JSONDecodeError):
        raise BackupError(f"{path} is damaged, or was not made by `fairtick backup`.") from None
    except OSError as error:
        raise BackupError(f"{path} was not restored: {error}") from None


def _restore(archive: ZipFile) -> Manifest:
    manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    if manifest.format > FORMAT or manifest.revision not in fairtick_migrations.REVISIONS:
        raise BackupError(f"Fairtick {manifest.version} made this backup; upgrade to restore it.")
    home, database = data_folder().absolute(), connect_database()
    with holding_job(database, "runner") as is_idle, database.connect() as connection:
        if not is_idle:
            raise BackupError("A server or a league is running on this database; stop it first.")
        begin_writing(connection)
        _drop_empty_tables(connection)
        files = _files_to_write(archive, home)
        fairtick_migrations.upgrade(connection, metadata, manifest.revision)
        for table in rows.stored_tables(connection):
            with archive.open(table_entry(table.name)) as entry:
                lines = BufferedReader(entry)  # type: ignore[type-var]
                rows.load(connection, table, lines, _moving(Path(manifest.data_folder), home))
        fairtick_migrations.upgrade(connection, metadata)
        submissions_folder()  # made for its owner only
        for member in files:
            _extract(archive, member, home / member.filename)
        connection.commit()
    database.dispose()
    return manifest


def _drop_empty_tables(connection: Connection) -> None:
    """Any command may have made them, at another revision than the backup's."""
    revision_of(connection)
    tables = rows.stored_tables(connection)
    if any(connection.execute(select(table).limit(1)).first() for table in tables):
        raise BackupError(
            "This database holds data, which a restore never replaces. Set FAIRTICK_HOME to a new "
            "folder, or FAIRTICK_DATABASE_URL to a new database."
        )
    for table in reversed(tables):
        table.drop(connection)
    connection.exec_driver_sql("DROP TABLE IF EXISTS alembic_version")


def _files_to_write(archive: ZipFile, home: Path) -> list[ZipInfo]:
    """Those that are not there already, as they are when only the database moves."""
    wanted = []
    for member in archive.infolist():
        name = PurePosixPath(member.filename)
        if member.is_dir() or not name.parts or name.parts[0] not in KEPT_FILES:
            continue
        if ".." in name.parts:
            raise BadZipFile
        path = home / name
        if not path.exists():
            wanted.append(member)
        elif member.filename != TOKEN_FILE and not _is_same(archive, member, path):
            raise BackupError(f"{path} differs from the backup's. Move it away, and try again.")
    return wanted


def _is_same(archive: ZipFile, member: ZipInfo, path: Path) -> bool:
    with archive.open(member) as theirs, path.open("rb") as ours:
        chunks = iter(lambda: theirs.read(_CHUNK_BYTES), b"")
        return all(chunk == ours.read(len(chunk)) for chunk in chunks) and not ours.read(1)


def _extract(archive: ZipFile, member: ZipInfo, path: Path) -> None:
    """Whole or not at all, so that a restore that was cut off can be run again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = data_folder() / "restoring.partial"
    try:
        partial.touch(mode=0o600)
        with archive.open(member) as source, partial.open("wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        partial.chmod(member.external_attr >> 16 & 0o777 | 0o600)
        shutil.move(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _moving(old_home: Path, new_home: Path) -> Callable[[str], str]:
    """A submitted agent is stored with the path of its folder, which moves with the data."""
    old, new = (
        json.dumps({"target": f"{home}/submissions/"})[1:-2] for home in (old_home, new_home)
    )
    return lambda text: text.replace(old, new)
