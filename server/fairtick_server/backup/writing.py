"""Making a backup, while a server runs or not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import mkstemp
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from sqlalchemy import Connection, select

from fairtick_server.backup import rows
from fairtick_server.backup.manifest import KEPT_FILES, MANIFEST, BackupError, Manifest, table_entry
from fairtick_server.storage.database import connect_database, data_folder, revision_of, snapshot


def back_up(path: Path) -> Manifest:
    """Write a new file. The database is not migrated, so this can come before an upgrade."""
    home, database = data_folder().absolute(), connect_database()
    if any(path.resolve().is_relative_to((home / name).resolve()) for name in KEPT_FILES):
        raise BackupError(f"A backup cannot go into {path.parent}, which is a part of it.")
    with (
        _new_file(path) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        # The rows first: a file is there before any row names it, and is never removed.
        with snapshot(database) as connection:
            revision, created_at = revision_of(connection), datetime.now(UTC)
            if revision is None:
                raise BackupError(
                    "The database is empty. Check FAIRTICK_HOME and FAIRTICK_DATABASE_URL."
                )
            counts, uploads = _write_tables(connection, archive)
        files = list(_kept_files(home))
        for each in files:
            archive.write(each, each.relative_to(home), ZIP_STORED)
        manifest = Manifest(
            version=version("fairtick"),
            revision=revision,
            created_at=created_at,
            data_folder=str(home),
            rows=counts,
            files=len(files),
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    database.dispose()
    if missing := uploads - {each.name for each in files}:
        raise BackupError(
            f"{path} is written, but lacks the files of {len(missing)} of the uploads, which are "
            f"not in {home / 'submissions'}. Is FAIRTICK_HOME the server's?"
        )
    return manifest


def _write_tables(connection: Connection, archive: ZipFile) -> tuple[dict[str, int], set[str]]:
    """Returns each table's number of rows, and the hashes of the uploads."""
    counts, uploads = {}, set[str]()
    for table in rows.kept_tables(connection):
        with archive.open(table_entry(table.name), "w", force_zip64=True) as entry:
            counts[table.name] = rows.dump(connection, table, entry)
        if table.name == "submissions":
            uploads.update(connection.scalars(select(table.c.sha256)))
    return counts, uploads


def _kept_files(home: Path) -> Iterator[Path]:
    for name in KEPT_FILES:
        if (home / name).is_file():
            yield home / name
        for child in sorted(home.glob(f"{name}/*")):
            # An upload that is still arriving, or being unpacked, is in a temporary file.
            if name != "submissions" or not child.name.startswith("tmp"):
                yield from filter(Path.is_file, [child, *sorted(child.rglob("*"))])


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    """For its owner only, and under its name only once it is whole and on the disk."""
    if path.exists():
        raise BackupError(f"{path} exists already; choose another name.")
    try:
        descriptor, name = mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            path.touch(exist_ok=False)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise BackupError(f"{path} was not written: {error}") from None
