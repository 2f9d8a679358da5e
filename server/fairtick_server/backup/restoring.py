"""Restoring a backup into an installation that holds nothing yet. It never overwrites."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from sqlalchemy import Connection, func, select

import fairtick_migrations
from fairtick.errors import FairtickError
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
        with path.open("rb") as file:
            with _blaming_damage(path):
                archive = ZipFile(file)
                manifest = _checked_manifest(archive)
            _restore(path, archive, manifest)
    except OSError as error:
        raise BackupError(f"{path} was not restored: {error}") from None
    return manifest


@contextmanager
def _blaming_damage(path: Path) -> Iterator[None]:
    """Zip files, JSON and rows that do not fit their table raise a dozen kinds of error."""
    try:
        yield
    except FairtickError:
        raise
    except Exception as error:
        raise BackupError(f"{path} is damaged, or was not made by `fairtick backup`.") from error


def _checked_manifest(archive: ZipFile) -> Manifest:
    """Reads the whole archive, so that a damaged one is refused before any file is written."""
    manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    if manifest.format > FORMAT or manifest.revision not in fairtick_migrations.REVISIONS:
        raise BackupError(f"Fairtick {manifest.version} made this backup; upgrade to restore it.")
    files = _kept_files(archive)
    climbs = any(".." in PurePosixPath(member.filename).parts for member in files)
    if climbs or len(files) < manifest.files or archive.testzip():
        raise BadZipFile
    return manifest


def _kept_files(archive: ZipFile) -> list[ZipInfo]:
    files = (member for member in archive.infolist() if not member.filename.endswith("/"))
    return [member for member in files if member.filename.partition("/")[0] in KEPT_FILES]


def _restore(path: Path, archive: ZipFile, manifest: Manifest) -> None:
    home, database = data_folder().absolute(), connect_database()
    with holding_job(database, "runner") as is_idle, database.connect() as connection:
        if not is_idle:
            raise BackupError("A server or a league is running on this database; stop it first.")
        begin_writing(connection)
        _drop_empty_tables(connection)
        files = _files_to_write(archive, home)
        fairtick_migrations.upgrade(connection, metadata, manifest.revision)
        with _blaming_damage(path):
            _load_tables(connection, archive, manifest, home)
        fairtick_migrations.upgrade(connection, metadata)
        submissions_folder()  # made for its owner only
        _extract(archive, files, home)
        connection.commit()
    database.dispose()


def _load_tables(connection: Connection, archive: ZipFile, manifest: Manifest, home: Path) -> None:
    for table in rows.kept_tables(connection):
        with archive.open(table_entry(table.name)) as entry:
            lines = BufferedReader(entry)  # type: ignore[type-var]
            rows.load(connection, table, lines, _moving(Path(manifest.data_folder), home))
        if connection.scalar(select(func.count()).select_from(table)) != manifest.rows[table.name]:
            raise BadZipFile


def _drop_empty_tables(connection: Connection) -> None:
    """Any command may have made them, at another revision than the backup's."""
    revision_of(connection)
    kept = rows.kept_tables(connection)
    if any(connection.execute(select(table).limit(1)).first() for table in kept):
        raise BackupError(
            "This database holds data, which a restore never replaces. Set FAIRTICK_HOME to a new "
            "folder, or FAIRTICK_DATABASE_URL to a new database."
        )
    for table in reversed(rows.stored_tables(connection)):
        table.drop(connection)
    connection.exec_driver_sql("DROP TABLE IF EXISTS alembic_version")


def _files_to_write(archive: ZipFile, home: Path) -> list[ZipInfo]:
    """Those that are not there already, as they are when only the database moves."""
    wanted = []
    for member in _kept_files(archive):
        path = home / member.filename
        if not path.exists():
            wanted.append(member)
        elif member.filename != TOKEN_FILE and not _is_same(archive, member, path):
            raise BackupError(f"{path} differs from the backup's. Move it away, and try again.")
    return wanted


def _is_same(archive: ZipFile, member: ZipInfo, path: Path) -> bool:
    with archive.open(member) as theirs, path.open("rb") as ours:
        chunks = iter(lambda: theirs.read(_CHUNK_BYTES), b"")
        return all(chunk == ours.read(len(chunk)) for chunk in chunks) and not ours.read(1)


def _extract(archive: ZipFile, files: list[ZipInfo], home: Path) -> None:
    """Each whole or not at all, so that a restore that was cut off can be run again."""
    partial = home / "restoring.partial"
    try:
        partial.mkdir(mode=0o700, exist_ok=True)
        written = {member: Path(archive.extract(member, partial)) for member in files}
        # Only now, so that one wait for the disk serves many files.
        for member, path in written.items():
            with path.open("ab") as file:
                os.fsync(file.fileno())
            # The token's mode is lost if the backup is zipped anew.
            mode = 0 if member.filename == TOKEN_FILE else member.external_attr >> 16 & 0o777
            path.chmod(mode | 0o600)
        for member, path in written.items():
            (home / member.filename).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, home / member.filename)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _moving(old_home: Path, new_home: Path) -> Callable[[str], str]:
    """A submitted agent is stored with the path of its folder, which moves with the data."""
    old, new = (
        json.dumps({"target": f"{home}/submissions/"})[1:-2] for home in (old_home, new_home)
    )
    return lambda text: text.replace(old, new)
