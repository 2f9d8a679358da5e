"""Finding a run in the local database from what a user typed."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from fairtick_server.leagues.runs import StoredRun


def league_name(name_or_file: str) -> str:
    path = Path(name_or_file)
    if path.suffix != ".toml" or not path.exists():
        return name_or_file
    from fairtick_server.leagues.file import LeagueFile, LeagueSource

    return LeagueSource.read(path).parse(LeagueFile).name


def open_run(league: str, number: int | None) -> tuple["Engine", "StoredRun"]:
    from fairtick_server.leagues.runs import find_run
    from fairtick_server.storage.database import open_database

    database = open_database()
    return database, find_run(database, league_name(league), number)
