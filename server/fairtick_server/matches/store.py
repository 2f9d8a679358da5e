"""Writing attempts and results."""

import logging
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import Connection, Engine, bindparam, func, insert, select, update

from fairtick_server.matches.due import CAN_LAPSE, HAS_LAPSED, is_due, replan
from fairtick_server.matches.queries import PLAYED_SEATS
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.storage.tables import (
    NO_OUTCOME,
    attempt_seats,
    attempts,
    matches,
    replays,
    result_seats,
    results,
    runs,
    seats,
)

_ADD_ATTEMPTS = insert(attempts).returning(attempts.c.id.label("attempt_id"), attempts.c.match_id)
_FLATTEN = insert(result_seats).from_select(
    list(result_seats.columns),
    select(matches.c.id, seats.c.seat, matches.c.run_id, matches.c.level_id, seats.c.entrant_id)
    .add_columns(matches.c.repeat, attempt_seats.c.ending)
    .add_columns(func.coalesce(attempt_seats.c.outcome, NO_OUTCOME), attempt_seats.c.score)
    .add_columns(attempts.c.ticks, attempt_seats.c.late_moves)
    .select_from(PLAYED_SEATS)
    .where(matches.c.id.in_(bindparam("match_ids", expanding=True))),
)
_TALLY = (
    update(runs)
    .where(runs.c.id == bindparam("run_id"))
    .values(played=runs.c.played + bindparam("new"))
    .returning(CAN_LAPSE)
)
_LAPSED = select(matches.c.id).where(
    matches.c.id.in_(bindparam("match_ids", expanding=True)), HAS_LAPSED
)

logger = logging.getLogger(__name__)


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
        .order_by(matches.c.id, seats.c.seat)
        .execution_options(yield_per=10_000)
    )
    with database.connect() as connection:
        due = connection.execute(query.where(is_due(connection, run_id)))
        rows = groupby(due, attrgetter("id", "level_id", "repeat", "weights"))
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
    records = {key: each for key, each in ended.items() if not isinstance(each, str)}
    faults = [{"match_id": key, "fault": ended[key]} for key in ended if key not in records]
    now = datetime.now(UTC)
    with database.begin() as connection:
        if faults:
            connection.execute(insert(attempts).values(ended_at=now), faults)
        if records:
            _store_results(connection, records, now)
            can_lapse = connection.scalar(_TALLY, {"run_id": run_id, "new": len(records)})
            if can_lapse and connection.scalar(_LAPSED, {"match_ids": list(records)}):
                replan(connection, run_id)  # it lapsed while it was being played
    for match_id, record in records.items():
        _log(match_id, record)
    return len(records)


def _log(match_id: int, record: MatchRecord) -> None:
    logger.debug("Match %d: stored, after %d ticks.", match_id, record.ticks)
    for seat in record.seats:
        if seat.ending != "finished":  # quoted, so that an agent's words cannot pass for a line
            logger.info("Match %d: %r %s: %r", match_id, seat.agent, seat.ending, seat.reason)


def _store_results(connection: Connection, records: dict[int, MatchRecord], now: datetime) -> None:
    """With a statement for each table, however many there are."""
    rows = [
        {"match_id": key, "ended_at": now, "ticks": each.ticks, "objectives": each.objectives}
        | {"stalled_moves": each.stalled_moves}
        for key, each in records.items()
    ]
    keys = connection.execute(_ADD_ATTEMPTS, rows).mappings().all()
    by_attempt = {key["attempt_id"]: records[key["match_id"]] for key in keys}
    seat_rows = [
        {"attempt_id": attempt_id, "seat": index, **seat.model_dump(exclude={"agent"})}
        for attempt_id, record in by_attempt.items()
        for index, seat in enumerate(record.seats)
    ]
    replay_rows = [
        {"attempt_id": attempt_id, "logs": record.logs, "replay": record.replay}
        for attempt_id, record in by_attempt.items()
    ]
    connection.execute(insert(attempt_seats), seat_rows)
    connection.execute(insert(replays), replay_rows)
    connection.execute(insert(results), [dict(key) for key in keys])
    connection.execute(_FLATTEN, {"match_ids": list(records)})
