"""Which matches a run still wants played.

A two-player ladder counts only matches between current entries, so the unplayed ones of a replaced
entry lapse. They stay stored, and are due again if it is entered again.
"""

from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from fairtick_server.leagues.runs import revise
from fairtick_server.storage.tables import entrants, matches, results, runs, seats

CAN_LAPSE = (runs.c.kind == "ladder") & runs.c.opponents.is_not(None)

_SEATS = seats.alias()
HAS_LAPSED = exists().where(
    _SEATS.c.match_id == matches.c.id, _SEATS.c.entrant_id == entrants.c.id, ~entrants.c.ranked
)
"""In a run whose matches can."""


def is_due(connection: Connection, run_id: int) -> ColumnElement[bool]:
    """A condition on `matches`, outer joined with `results`."""
    can_lapse = connection.scalar(select(CAN_LAPSE).where(runs.c.id == run_id))
    is_unplayed = (matches.c.run_id == run_id) & results.c.match_id.is_(None)
    return is_unplayed & (~HAS_LAPSED if can_lapse else true())


def replan(connection: Connection, run_id: int) -> None:
    """Leave lapsed matches out of `planned`. The caller holds the lock of the run's row."""
    query = select(runs.c.planned - runs.c.played).where(runs.c.id == run_id, CAN_LAPSE)
    if (expected := connection.scalar(query)) is not None:
        due = select(func.count()).select_from(matches.outerjoin(results))
        count = connection.execute(due.where(is_due(connection, run_id))).scalar_one()
        if count != expected:
            revise(connection, run_id, planned=count - expected)
