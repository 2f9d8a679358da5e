"""Finding a run in the local database from what a user typed."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fairtick_cli.remote import signed_in_server

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from fairtick.results import Estimate, Rematch, Run
    from fairtick_server.leagues.plan import Plan
    from fairtick_server.leagues.runs import Control, StoredRun


def league_name(name_or_file: str) -> str:
    path = Path(name_or_file)
    if path.suffix.lower() != ".toml" or not path.exists():
        return name_or_file
    from fairtick_server.leagues.file import LeagueFile, LeagueSource

    return LeagueSource.read(path).parse(LeagueFile).name


def open_run(league: str, number: int | None) -> tuple["Engine", "StoredRun"]:
    from fairtick_server.errors import NotFoundError
    from fairtick_server.leagues.runs import find_run

    try:
        return _database(), find_run(_database(), league_name(league), number)
    except NotFoundError as error:
        if not (server := signed_in_server()):
            raise
        advice = f"That is of this machine's data; to ask the server, add --server {server}"
        raise NotFoundError(f"{error}\n{advice}") from None


@cache
def _database() -> "Engine":
    from fairtick_server.storage.database import open_database

    return open_database()


class StoredLeagues:
    """The local database, steered as `fairtick.api.Client` steers a server's.

    A league that is given as content is read as if from `file`, so it may name paths.
    """

    def __init__(self, file: Path) -> None:
        self._file = file

    def estimate(self, content: bytes) -> "Estimate":
        from fairtick_server.leagues.estimate import estimate
        from fairtick_server.playing.slots import available_cores

        return estimate(_database(), _plan(content, self._file), available_cores())

    def launch(self, content: bytes) -> "Run":
        from fairtick_server.leagues.launch import launch
        from fairtick_server.leagues.runs import get_run

        return get_run(_database(), launch(_database(), _plan(content, self._file)))

    def run(self, league: str, run: int | None) -> "Run":
        return open_run(league, run)[1]

    def control(self, league: str, action: "Control", run: int | None) -> "Run":
        from fairtick_server.leagues.runs import control

        return control(*open_run(league, run), action)

    def play_again(self, league: str, matches: list[int], reason: str, run: int | None) -> "Run":
        from getpass import getuser

        from pydantic import ValidationError

        from fairtick_server.errors import invalid
        from fairtick_server.matches.rematches import RematchRequest, play_again

        try:
            wanted = RematchRequest(matches=matches, reason=reason)
        except ValidationError as error:
            raise invalid(error.errors()) from None
        return play_again(*open_run(league, run), wanted, f"{getuser()} (on the server)")

    def rematches(self, league: str, run: int | None) -> list["Rematch"]:
        from fairtick_server.matches.rematches import rematches_of

        return rematches_of(*open_run(league, run))


@cache  # a launch is first estimated
def _plan(content: bytes, file: Path) -> "Plan":
    from fairtick_server.leagues.file import LeagueSource
    from fairtick_server.leagues.plan import plan_league

    return plan_league(LeagueSource(content, str(file)), file.absolute().parent)
