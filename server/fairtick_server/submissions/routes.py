import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from fairtick.competitions import Allowance, Submission, SubmissionKind, SubmissionReport
from fairtick_server.competitions.routes import NamedCompetition
from fairtick_server.dependencies import ADMINS_ONLY, Database, SignedIn, message
from fairtick_server.errors import BusyError, UnavailableError
from fairtick_server.matches.rematches import Reason
from fairtick_server.submissions import arrival, checks, entering, files, queries
from fairtick_server.submissions.limits import check_size
from fairtick_server.web import body_chunks, documented_body, documented_file

router = APIRouter(tags=["submissions"])

logger = logging.getLogger(__name__)


class Rejection(BaseModel, extra="forbid"):
    reason: Reason


def _own_submission(asker: SignedIn, database: Database, submission: int) -> SubmissionReport:
    return queries.report_of(database, submission, asker)


def _admitted(
    asker: SignedIn, database: Database, named: NamedCompetition, kind: SubmissionKind
) -> Allowance:
    return arrival.admit(database, named, asker, kind)


OwnSubmission = Annotated[SubmissionReport, Depends(_own_submission)]
Admitted = Annotated[Allowance, Depends(_admitted)]


@contextmanager
def _one_at_a_time(uploading: set[tuple[int, str]], team: tuple[int, str]) -> Iterator[None]:
    """An upload counts against the rate only once it is whole, so this bounds the disk's use."""
    if team in uploading:
        raise BusyError("Your team is uploading something else; wait for that to end.")
    uploading.add(team)
    try:
        yield
    finally:
        uploading.remove(team)


@router.get("/competitions/{competition}/allowance")
def get_allowance(allowance: Admitted) -> Allowance:
    """What your team may upload now; or the refusal that an upload would meet."""
    return allowance


@router.post(
    "/competitions/{competition}/submissions",
    status_code=202,
    openapi_extra=documented_file("application/octet-stream"),
)
async def submit(
    allowance: Admitted,
    request: Request,
    database: Database,
    named: NamedCompetition,
    asker: SignedIn,
    kind: SubmissionKind,
) -> Submission:
    """The body is a Python file, a folder as a tar or zip file, or a saved image."""
    check_size(int(request.headers.get("content-length", 0)), named.limits)
    try:
        with (
            _one_at_a_time(request.app.state.uploading, (named.id, allowance.team)),
            files.receiving(named.limits) as upload,
        ):
            async for chunk in body_chunks(request):
                await run_in_threadpool(upload.write, chunk)
            new_id = await run_in_threadpool(arrival.record, database, named, asker, kind, upload)
    except OSError as error:
        logger.error("An upload could not be stored: %s", error)
        raise UnavailableError(
            f"The server could not store the upload: {error.strerror}. No quota was used."
        ) from None
    return await run_in_threadpool(queries.report_of, database, new_id, asker)


@router.get("/competitions/{competition}/submissions")
def list_submissions(
    asker: SignedIn, database: Database, named: NamedCompetition, team: str | None = None
) -> list[Submission]:
    """Your team's; an admin gets every team's."""
    with database.connect() as connection:
        return queries.list_submissions(connection, named, asker, team)


@router.get("/submissions/{submission}")
def get_submission(own: OwnSubmission) -> SubmissionReport:
    """With the log and the move times of its check match."""
    return own


@router.post("/submissions/{submission}/enter")
def enter_submission(own: OwnSubmission, database: Database, asker: SignedIn) -> Submission:
    """Make it your team's entry."""
    entering.enter(database, own)
    return queries.report_of(database, own.id, asker)


@router.post(
    "/submissions/{submission}/reject",
    dependencies=ADMINS_ONLY,
    openapi_extra=documented_body(Rejection),
)
def reject_submission(
    own: OwnSubmission,
    database: Database,
    asker: SignedIn,
    wanted: Annotated[Rejection, message(Rejection)],
) -> Submission:
    """Give up on one that is not checked yet."""
    checks.reject(database, own, f"Rejected by {asker.name}: {wanted.reason}")
    return queries.report_of(database, own.id, asker)
