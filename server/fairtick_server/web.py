"""What all routes share: bounded request bodies, bearer tokens and the one shape of a refusal."""

import asyncio
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fairtick.protocol import Problem
from fairtick_server.errors import InvalidError, RefusalError, TooLargeError, invalid

Message = TypeVar("Message", bound=BaseModel)

MAX_MESSAGE_BYTES = 4096
STALL_SECONDS = 60
_CUT_OFF = "The connection closed before the body ended."
_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request is refused"},
    503: {"model": Problem, "description": "The server cannot do this now"},
}


def create_api(**options: Any) -> FastAPI:
    """An app that answers every refusal with a `Problem`."""
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(docs_url=None, redoc_url=None, responses=_REFUSALS, **options)

    @app.exception_handler(RefusalError)
    async def refuse(_: Request, error: RefusalError) -> Response:
        return problem_response(error.status, error.problem())

    @app.exception_handler(HTTPException)
    async def refuse_route(_: Request, error: HTTPException) -> Response:
        code = HTTPStatus(error.status_code).name.lower()
        response = problem_response(error.status_code, Problem(code=code, message=error.detail))
        response.headers.update(error.headers or {})
        return response

    return app


async def body_chunks(request: Request) -> AsyncIterator[bytes]:
    """For a long body. One that stalls is refused, so that it holds nothing for ever."""
    chunks = request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks, b""), STALL_SECONDS):
            yield chunk
    except TimeoutError:
        raise InvalidError(f"The body stalled for {STALL_SECONDS} s.") from None
    except ClientDisconnect:
        raise InvalidError(_CUT_OFF) from None


async def read_body(request: Request, limit: int) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise TooLargeError(f"The body may have {limit:,} bytes at most.")
    except ClientDisconnect:
        raise InvalidError(_CUT_OFF) from None
    return bytes(body)


async def read_message(
    request: Request, model: type[Message], limit: int = MAX_MESSAGE_BYTES
) -> Message:
    """The body as JSON, whatever its content type, so that a bare `curl -d` works."""
    try:
        return model.model_validate_json(await read_body(request, limit) or b"{}")
    except ValidationError as error:
        raise invalid(error.errors()) from None


def documented_body(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI entry for a body that a route reads with `read_message`."""
    return {"requestBody": {"content": {"application/json": {"schema": model.model_json_schema()}}}}


def documented_file(media_type: str) -> dict[str, Any]:
    """The OpenAPI entry for a body that is a file's content."""
    return {"requestBody": {"content": {media_type: {"schema": {"type": "string"}}}}}


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def json_response(body: str, status: int = 200) -> Response:
    return Response(body, status, media_type="application/json")


def problem_response(status: int, problem: Problem) -> Response:
    return json_response(problem.model_dump_json(exclude_none=True), status)
