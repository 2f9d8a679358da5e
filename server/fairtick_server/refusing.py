"""The main server's errors as refusals, for the API and the site alike."""

import logging

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from fairtick_server.errors import RefusalError, UnavailableError, invalid
from fairtick_server.storage.errors import StorageError
from fairtick_server.web import problem_response

REFUSED = (RefusalError, RequestValidationError, StorageError, PoolTimeoutError)

logger = logging.getLogger(__name__)


def refusal_of(error: Exception) -> RefusalError:
    """Of any of `REFUSED`."""
    if isinstance(error, RefusalError):
        return error
    if isinstance(error, RequestValidationError):
        return invalid(error.errors())
    # The cause names the database's host and user, so only the log gets it.
    logger.error("A request was refused: %s", error)
    return UnavailableError("The server cannot use its database now; its log says why.")


async def refuse(_: Request, error: Exception) -> Response:
    refusal = refusal_of(error)
    return problem_response(refusal.status, refusal.problem())
