"""A run's results as plain records, for CSV files."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Engine

from fairtick.results import HeadToHead, Leaderboard
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.matches.pages import all_matches
from fairtick_server.rankings.leaderboard import every_comparison


def records_of(
    database: Engine, run: StoredRun, board: Leaderboard
) -> dict[str, Iterable[dict[str, Any]]]:
    """By the name of their file. None is made until it is read."""
    unused = set() if run.opponents else set(HeadToHead.model_fields)
    records: dict[str, Iterable[dict[str, Any]]] = {
        "standings": (row.model_dump(exclude=unused) for row in board.standings),
        "games": (
            {"game": table.game, **row.model_dump(exclude=unused)}
            for table in board.games
            for row in table.rows
        ),
        "matches": (
            {**match.model_dump(exclude={"seats"}), "seat": index, **seat.model_dump()}
            for match in all_matches(database, run.id)
            for index, seat in enumerate(match.seats)
        ),
    }
    if run.opponents:
        records["cross-table"] = (pair.model_dump() for pair in board.cross_table)
    else:
        records["comparisons"] = every_comparison(database, run)
    return records
