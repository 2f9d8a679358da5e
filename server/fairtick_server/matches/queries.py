"""Reading results, replays and logs."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import ColumnElement, Engine, FromClause, Integer, bindparam, select

from fairtick.replay import Replay, SeatResult
from fairtick.results import MatchResult, MoveTimes
from fairtick_server.errors import NotFoundError
from fairtick_server.storage.tables import (
    attempt_seats,
    attempts,
    entrants,
    levels,
    matches,
    replays,
    results,
    seats,
)

MAX_ID = 2**31 - 1


def _with_seats(attempted: FromClause) -> FromClause:
    return (
        attempted.join(levels, levels.c.id == matches.c.level_id)
        .join(attempt_seats, attempt_seats.c.attempt_id == attempts.c.id)
        .join(seats, (seats.c.match_id == matches.c.id) & (seats.c.seat == attempt_seats.c.seat))
        .join(entrants, entrants.c.id == seats.c.entrant_id)
    )


PLAYED_SEATS = _with_seats(
    matches.join(results).join(attempts, attempts.c.id == results.c.attempt_id)
)
"""One row for each seat of each match that has a result."""


class Kept(NamedTuple):
    run_id: int
    replay: bytes
    logs: list[str]

    def times(self) -> list[MoveTimes]:
        return [MoveTimes(**dict(seat)) for seat in Replay.from_bytes(self.replay).seats]


def get_match(database: Engine, match_id: int) -> MatchResult:
    if found := results_of(database, [_checked(match_id)]):
        return found[0]
    raise _no_result(match_id)


def run_id_of(database: Engine, match_id: int) -> int:
    """Of a match that has a result."""
    query = select(matches.c.run_id).join(results).where(matches.c.id == _checked(match_id))
    with database.connect() as connection:
        if run_id := connection.scalar(query):
            return int(run_id)
    raise _no_result(match_id)


def get_kept(database: Engine, match_id: int, attempt_id: int | None = None) -> Kept:
    """Of the match's result, or of an earlier attempt."""
    counting = select(results.c.attempt_id).where(results.c.match_id == _checked(match_id))
    query = (
        select(matches.c.run_id, replays.c.replay, replays.c.logs)
        .select_from(matches.join(attempts).join(replays))
        .where(matches.c.id == match_id)
        .where(attempts.c.id == (attempt_id or counting.scalar_subquery()))
    )
    with database.connect() as connection:
        if row := connection.execute(query).first():
            return Kept(*row)
    raise _no_result(match_id)


def attempt_results(database: Engine, wanted: ColumnElement[bool]) -> dict[int, MatchResult]:
    """How some attempts ended, whether or not they count, by their ids."""
    query = (
        select(matches.c.id, matches.c.repeat, matches.c.weights, levels.c.game, levels.c.level)
        .add_columns(attempts.c.ticks, attempts.c.objectives)
        .add_columns(entrants.c.name.label("agent"), attempt_seats)
        .select_from(_with_seats(matches.join(attempts)))
        .where(wanted)
        .order_by(matches.c.id, attempts.c.id, attempt_seats.c.seat)
    )
    with database.connect() as connection:
        found = connection.execute(query)
        names = list(found.keys())  # plain dictionaries unpack far quicker than rows' mappings
        plain = [dict(zip(names, row, strict=True)) for row in found.all()]
    by_attempt = {key: list(rows) for key, rows in groupby(plain, itemgetter("attempt_id"))}
    return {
        attempt_id: MatchResult(**rows[0], seats=[SeatResult(**row) for row in rows])
        for attempt_id, rows in by_attempt.items()
    }


def results_of(database: Engine, match_ids: list[int]) -> list[MatchResult]:
    # Written into the statement: Postgres's driver is slow with a thousand parameters.
    ids = bindparam("ids", match_ids, Integer, expanding=True, literal_execute=True)
    counting = select(results.c.attempt_id).where(results.c.match_id.in_(ids))
    return list(attempt_results(database, attempts.c.id.in_(counting)).values())


def _checked(match_id: int) -> int:
    if not 0 < match_id <= MAX_ID:
        raise _no_result(match_id)
    return match_id


def _no_result(match_id: int) -> NotFoundError:
    return NotFoundError(f"No match {match_id} has been played.")
