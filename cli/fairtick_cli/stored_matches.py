"""The local database's matches, read as `fairtick.api.Client` reads a server's."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from fairtick.results import MatchResult
    from fairtick_server.matches.queries import Kept


class StoredMatches:
    def matches(self, league: str, run: int | None) -> Iterator["MatchResult"]:
        from fairtick_server.leagues.runs import find_run
        from fairtick_server.matches.pages import all_matches

        return all_matches(self._database, find_run(self._database, league, run).id)

    def match(self, match: int) -> "MatchResult":
        from fairtick_server.matches.queries import get_match

        return get_match(self._database, match)

    def replay_file(self, match: int) -> bytes:
        return self._kept(match).replay

    def logs(self, match: int) -> Sequence[str | None]:
        return self._kept(match).logs

    def _kept(self, match: int) -> "Kept":
        from fairtick_server.errors import NotFoundError
        from fairtick_server.matches.queries import get_kept

        try:
            return get_kept(self._database, match)
        except NotFoundError:
            raise NotFoundError(
                f"No match {match} is in this machine's data. For a server's, add --server URL."
            ) from None

    @cached_property
    def _database(self) -> "Engine":
        from fairtick_server.storage.database import open_database

        return open_database()
