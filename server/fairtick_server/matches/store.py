"""Writing attempts and results."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import Connection, Engine, insert, select, update

from fairtick_server.playing.spec import MatchRecord
from fairtick_server.storage.tables import (
    attempt_seats,
    attempts,
    matches,
    replays,
    results,
    runs,
    seats,
)


class Unplayed(NamedTuple):
    id: int
    level_id: int
    repeat: int
    weights: list[float] | None
    entrant_ids: tuple[int, ...]


def unplayed_matches(database: Engine, run_id: int) -> list[Unplayed]:
    query = (
        select(matches.c.id, matches.c.level_id, matches.c.repeat, matches.c.weights)
        .add_columns(seats.c.entrant_id)
        .select_from(matches.join(seats).outerjoin(results))
        .where(matches.c.run_id == run_id, results.c.match_id.is_(None))
        .order_by(matches.c.id, seats.c.seat)
    )
    with database.connect() as connection:
        rows = groupby(connection.execute(query), attrgetter("id", "level_id", "repeat", "weights"))
        return [
            Unplayed._make((*match, tuple(row.entrant_id for row in group)))
            for match, group in rows
        ]


def store_attempts(database: Engine, run_id: int, ended: Mapping[int, MatchRecord | str]) -> int:
    """Store records, or the reasons why there are none, by match id, all or nothing.

    Returns the number of new results. The results' key refuses a second one for a match.
    """
    if not ended:
        return 0
    played = 0
    with database.begin() as connection:
        for match_id, record in ended.items():
            attempt = {"match_id": match_id, "ended_at": datetime.now(UTC)}
            if isinstance(record, str):
                connection.execute(insert(attempts), {**attempt, "fault": record})
                continue
            attempt.update(ticks=record.ticks, objectives=record.objectives)
            attempt_id = connection.scalar(insert(attempts).returning(attempts.c.id), attempt)
            _store_result(connection, match_id, attempt_id, record)
            played += 1
        tally = update(runs).where(runs.c.id == run_id).values(played=runs.c.played + played)
        connection.execute(tally)
    return played


def _store_result(
    connection: Connection, match_id: int, attempt_id: int | None, record: MatchRecord
) -> None:
    key = {"attempt_id": attempt_id}
    connection.execute(
        insert(attempt_seats),
        [
            {**key, "seat": index, **seat.model_dump(exclude={"agent"})}
            for index, seat in enumerate(record.seats)
        ],
    )
    connection.execute(insert(replays), {**key, "logs": record.logs, "replay": record.replay})
    connection.execute(insert(results), {**key, "match_id": match_id})
