"""The database's history. The server hands in a connection and its tables' metadata."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, MetaData

if TYPE_CHECKING:
    from alembic.config import Config

# Every revision, oldest first. With this list, opening a current database needs no Alembic.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007")


def configure(connection: Connection, metadata: MetaData) -> "Config":
    """The configuration for any function of `alembic.command`."""
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "metadata": metadata})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(connection: Connection, metadata: MetaData, revision: str = "head") -> None:
    from alembic import command

    command.upgrade(configure(connection, metadata), revision)
