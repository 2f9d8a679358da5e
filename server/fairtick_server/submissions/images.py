"""Getting uploaded images into the container engine, and back into it."""

import logging

from sqlalchemy import Engine, select

from fairtick.competitions import MEGABYTE, Limits
from fairtick_server.containers.archives import load_archive
from fairtick_server.containers.engine import connect
from fairtick_server.containers.images import inspect_image
from fairtick_server.leagues.runs import ACTIVE
from fairtick_server.storage.tables import (
    attempts,
    competitions,
    entrants,
    results,
    runs,
    seats,
    submissions,
    submitted_entrants,
    teams,
)
from fairtick_server.submissions.files import submissions_folder

logger = logging.getLogger(__name__)


def load_image(sha256: str, limits: Limits) -> str:
    """Returns the image's ID."""
    with connect() as engine:
        return load_archive(engine, submissions_folder() / sha256, limits.unpacked_mb * MEGABYTE)


def restore_images(database: Engine, *, every: bool = False) -> None:
    """Load again the images for want of which matches are void, or `every` one that is missing.

    They have no tag, so `docker image prune` removes them.
    """
    stuck = (
        select(submitted_entrants.c.submission_id)
        .select_from(runs.join(entrants).join(submitted_entrants).join(seats))
        .join(attempts, attempts.c.match_id == seats.c.match_id)
        .outerjoin(results, results.c.match_id == seats.c.match_id)
        .where(runs.c.status.in_([*ACTIVE, "incomplete"]), attempts.c.fault.is_not(None))
        .where(results.c.match_id.is_(None))
    )
    query = (
        select(submissions.c.id, submissions.c.sha256, submissions.c.agent, competitions.c.limits)
        .select_from(submissions.join(teams).join(competitions))
        .where(submissions.c.kind == "image")
        .where(submissions.c.status == "ready" if every else submissions.c.id.in_(stuck))
    )
    with database.connect() as connection:
        rows = connection.execute(query).all()
    for row in rows:
        try:
            with connect() as engine:
                is_missing = inspect_image(engine, row.agent["target"]) is None
            if is_missing:
                load_image(row.sha256, Limits(**row.limits))
        except Exception as error:
            logger.warning("The image of submission %d cannot be restored: %s", row.id, error)
