"""Turning a server's refusal into an error."""

import httpx
from pydantic import ValidationError

from fairtick.errors import ServerError
from fairtick.protocol import Problem


def body_of(response: httpx.Response) -> bytes:
    """The body of a successful reply. Raises `ServerError` for any other."""
    body = response.read()
    if response.is_success:
        return body
    try:
        problem = Problem.model_validate_json(body)
    except ValidationError:
        status = f"{response.status_code} {response.reason_phrase}"
        raise ServerError(f"The server answered {status}. Is it a Fairtick server?") from None
    raise ServerError(problem.message, problem.code)
