"""A table as lines of JSON, which are the same from both databases.

The first line names the columns. Each other one is a batch of rows, as a list for each column.
The tables are reflected, not taken from `storage.tables`, since they may be of any revision.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import IO, Any

import sqlalchemy as sa
from sqlalchemy import Column, Connection, MetaData, Table

from fairtick_server.storage.columns import Instant, Text, storable
from fairtick_server.storage.errors import StorageError
from fairtick_server.storage.tables import metadata, sessions

Convert = Callable[[Any], Any]
Batches = Iterable[Iterable[Sequence[Any]]]

_ROWS_AT_ONCE, _BULKY_ROWS_AT_ONCE = 5000, 100


def stored_tables(connection: Connection) -> list[Table]:
    """Ours that the database has, each after those that it refers to."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables)
    return found.sorted_tables


def kept_tables(connection: Connection) -> list[Table]:
    """Those that a backup holds. It would bring back to life a session that has since ended."""
    return [table for table in stored_tables(connection) if table.name != sessions.name]


def dump(connection: Connection, table: Table, file: IO[bytes]) -> int:
    """Returns the number of rows."""
    file.write(_line(table.columns.keys()))
    is_bulky = any(isinstance(column.type, sa.LargeBinary) for column in table.columns)
    query = sa.select(*map(_selected, table.columns)).order_by(*table.primary_key)
    query = query.execution_options(yield_per=_BULKY_ROWS_AT_ONCE if is_bulky else _ROWS_AT_ONCE)
    converts = _converts(
        table.columns,
        {
            sa.DateTime: datetime.isoformat,
            sa.LargeBinary: lambda content: b64encode(content).decode(),
            sa.Text: storable,  # an old SQLite file may hold what Postgres cannot
        },
    )
    count = 0
    for rows in connection.execute(query).partitions():
        file.write(_line(_converted(zip(*rows, strict=True), converts)))
        count += len(rows)
    return count


def load(connection: Connection, table: Table, file: IO[bytes], edit_json: Convert) -> None:
    """Fill an empty table from what `dump` wrote. `edit_json` gets the text of each JSON value."""
    columns = [table.columns[name] for name in json.loads(file.readline())]
    dialect = connection.dialect
    as_stored = Instant().dialect_impl(dialect).bind_processor(dialect)
    assert as_stored
    converts = _converts(
        columns,
        {
            sa.DateTime: lambda text: as_stored(datetime.fromisoformat(text)),
            sa.LargeBinary: b64decode,
            sa.JSON: edit_json,
        },
    )
    batches = (zip(*_converted(json.loads(line), converts), strict=True) for line in file)
    if dialect.name == "sqlite":
        _insert(connection, table, columns, batches)
    else:
        _copy(connection, table, columns, batches)


def _insert(
    connection: Connection, table: Table, columns: list[Column[Any]], batches: Batches
) -> None:
    """Straight to the driver, since SQLAlchemy's work on a row takes far longer than SQLite's."""
    statement = f"INSERT INTO {_target(table, columns)} VALUES ({', '.join('?' * len(columns))})"
    for rows in batches:
        connection.exec_driver_sql(statement, list(rows))


def _copy(
    connection: Connection, table: Table, columns: list[Column[Any]], batches: Batches
) -> None:
    import psycopg

    cursor: Any = connection.connection.cursor()
    try:
        with cursor, cursor.copy(f"COPY {_target(table, columns)} FROM STDIN") as copy:
            for rows in batches:
                for row in rows:
                    copy.write_row(row)
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        raise StorageError(f"The database failed at the table {table.name}: {cause}") from None
    if "id" in table.columns:  # or the next new row would take an id that is in use
        sequence = sa.func.pg_get_serial_sequence(table.name, "id")
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(table.c.id))))
    connection.exec_driver_sql(f'ANALYZE "{table.name}"')


def _target(table: Table, columns: list[Column[Any]]) -> str:
    names = ", ".join(f'"{column.name}"' for column in columns)
    return f'"{table.name}" ({names})'


def _plain_type(column: Column[Any]) -> Any:
    """JSON stays text, which is quicker, and keeps its `null` apart from SQL's."""
    if isinstance(column.type, sa.JSON):
        return Text
    return Instant if isinstance(column.type, sa.DateTime) else column.type


def _selected(column: Column[Any]) -> sa.ColumnElement[Any]:
    convert = sa.cast if isinstance(column.type, sa.JSON) else sa.type_coerce
    return convert(column, _plain_type(column))


def _converts(columns: Any, by_type: dict[type, Convert]) -> list[tuple[int, Convert]]:
    return [
        (index, convert)
        for index, column in enumerate(columns)
        for kind, convert in by_type.items()
        if isinstance(column.type, kind)
    ]


def _converted(batch: Iterable[Sequence[Any]], converts: list[tuple[int, Convert]]) -> list[Any]:
    columns = list(batch)
    for index, convert in converts:
        columns[index] = [None if value is None else convert(value) for value in columns[index]]
    return columns


def _line(values: Sequence[Any]) -> bytes:
    return json.dumps(values).encode() + b"\n"
