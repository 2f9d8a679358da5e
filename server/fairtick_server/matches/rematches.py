"""Playing matches again. The old results are kept, with who set them aside and why."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import Engine, delete, insert, select

from fairtick.results import Rematch
from fairtick_server.errors import ConflictError, NotFoundError
from fairtick_server.leagues.runs import StoredRun, get_run, revise
from fairtick_server.matches.due import replan
from fairtick_server.matches.queries import MAX_ID, attempt_results
from fairtick_server.storage.tables import attempts, matches, rematches, results

MAX_REMATCHES = 10_000

Reason = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=1000, pattern=r"^[^\x00]*$"),
]


class RematchRequest(BaseModel, extra="forbid"):
    matches: list[Annotated[int, Field(ge=1, le=MAX_ID)]] = Field(
        min_length=1, max_length=MAX_REMATCHES
    )
    reason: Reason


def play_again(database: Engine, run: StoredRun, wanted: RematchRequest, by: str) -> StoredRun:
    """Set the matches' results aside, all or none, and queue the run."""
    if run.status == "cancelled":
        raise ConflictError(f"Run {run.run} of {run.league} is cancelled.")
    chosen = select(matches.c.id).where(
        matches.c.run_id == run.id, matches.c.id.in_(wanted.matches)
    )
    setting_aside = delete(results).where(results.c.match_id.in_(chosen)).returning(results)
    with database.begin() as connection:
        old = connection.execute(setting_aside).all()
        if missing := set(wanted.matches) - {row.match_id for row in old}:
            raise NotFoundError(
                f"Run {run.run} of {run.league} has no result for match {min(missing)}."
            )
        note = {"requested_by": by, "requested_at": datetime.now(UTC), "reason": wanted.reason}
        connection.execute(
            insert(rematches), [{"attempt_id": row.attempt_id, **note} for row in old]
        )
        revise(connection, run.id, played=-len(old))
        replan(connection, run.id)
    return get_run(database, run.id)


def rematches_of(database: Engine, run: StoredRun) -> list[Rematch]:
    query = (
        select(rematches)
        .select_from(rematches.join(attempts).join(matches))
        .where(matches.c.run_id == run.id)
        .order_by(rematches.c.requested_at, rematches.c.attempt_id)
    )
    with database.connect() as connection:
        notes = connection.execute(query).mappings().all()
    is_set_aside = attempts.c.id.in_(select(rematches.c.attempt_id))
    old = attempt_results(database, is_set_aside & (matches.c.run_id == run.id))
    return [
        Rematch(result=old[note["attempt_id"]], attempt=note["attempt_id"], **note)
        for note in notes
    ]
