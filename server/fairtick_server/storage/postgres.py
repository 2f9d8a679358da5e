"""Connecting to Postgres, and making it behave as SQLite does."""

from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from fairtick_server.storage.errors import StorageError

LOCK_KEY = "hashtextextended(concat(current_schema(), '/fairtick/', %s::text), 0)"
"""Of a named advisory lock. Installations in different schemas do not share it."""

# We give up on a silent server after 20 s, and it on us after 60 s: so one who is cut off knows
# that a lock is lost before anyone else can take it.
_CONNECTION = {
    "application_name": "fairtick",
    "client_encoding": "utf8",
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "2",
    "tcp_user_timeout": "20000",
}
_SESSION = """
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = 60000; SET lock_timeout = '{busy_seconds}s'; SET jit = off;
    SET default_transaction_isolation = 'read committed'
"""


def postgres_engine(url: URL, busy_seconds: int) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_CONNECTION, **url.query})
    try:
        engine = create_engine(url, pool_pre_ping=True, hide_parameters=True)
    except ImportError:
        raise StorageError("Postgres needs an extra: pip install '.[postgres]'") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        encoding = connection.info.parameter_status("server_encoding")
        if encoding != "UTF8":
            raise StorageError(f"The database's encoding is {encoding}; create it with UTF8.")
        connection.execute(_SESSION.format(busy_seconds=busy_seconds))
        connection.commit()

    event.listen(engine, "begin", _forget_turn)
    event.listen(engine, "before_execute", _write_in_turn)
    return engine


def take_turn_to_write(connection: Connection) -> None:
    """Wait until no other transaction writes, and keep it so until this one ends.

    With one writer at a time, as in SQLite, no two can deadlock or both find a name free, and
    ids become visible in their order. Readers never wait.
    """
    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({LOCK_KEY})", ("writer",))
    connection.info["is_writer"] = True


def _forget_turn(connection: Connection) -> None:
    connection.info["is_writer"] = False


def _write_in_turn(connection: Connection, statement: object, *_: object) -> None:
    if getattr(statement, "is_dml", False) and not (
        connection.in_transaction() and connection.info["is_writer"]
    ):
        take_turn_to_write(connection)
