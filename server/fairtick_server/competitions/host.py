"""Keeping competitions going: a server's thread that checks submissions and launches phases.

It holds no state of its own, so a server that was killed carries on where it was. The matches
are left to the league runner.
"""

import logging
import threading
import time

from sqlalchemy import Engine

from fairtick_server.competitions import phases
from fairtick_server.competitions.store import (
    StoredCompetition,
    competition_names,
    find_competition,
)
from fairtick_server.leagues import runs
from fairtick_server.storage.errors import StorageError
from fairtick_server.storage.locks import holding_job
from fairtick_server.submissions import checks
from fairtick_server.submissions.files import remove_abandoned
from fairtick_server.submissions.images import restore_images

POLL_SECONDS = 0.25
RETRY_SECONDS = 60

logger = logging.getLogger(__name__)


def host_competitions(database: Engine, stop: threading.Event) -> None:
    retry_at = time.monotonic()
    while not stop.wait(POLL_SECONDS):
        if retry := time.monotonic() >= retry_at:
            retry_at = time.monotonic() + RETRY_SECONDS
        try:
            with holding_job(database, "host") as is_host:
                if is_host:
                    advance(database, retry=retry)
        except Exception as error:
            is_known = isinstance(error, StorageError)
            logger.error("Hosting the competitions failed. %s", error, exc_info=not is_known)
            stop.wait(5)


def advance(database: Engine, *, retry: bool = False) -> None:
    """Do all that is due. With `retry`, also take up what a fault of ours has held up."""
    with database.connect() as connection:
        every = [find_competition(connection, name) for name in competition_names(connection)]
    if not every:
        return
    if retry:
        _recover(database, every)
    for competition in every:
        phases.launch_due(database, competition)
    checks.settle(database)
    for submission in checks.unprepared(database, with_delayed=retry):
        checks.prepare(database, submission)
        checks.settle(database)  # loading an image is slow, and others may have been waiting


def _recover(database: Engine, every: list[StoredCompetition]) -> None:
    remove_abandoned()
    restore_images(database)
    for competition in every:
        run = runs.get_run(database, competition.check_run_id)
        if run.status == "incomplete":
            runs.control(database, run, "resume")
