"""What routes ask for by annotation."""

import secrets
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import BaseModel
from sqlalchemy import Engine

from fairtick_server.accounts.tokens import FILE_ADMIN, PUBLIC, Caller, holder_of
from fairtick_server.errors import ForbiddenError, UnauthorizedError
from fairtick_server.leagues.runs import StoredRun, find_run
from fairtick_server.matches.queries import MAX_ID
from fairtick_server.web import MAX_MESSAGE_BYTES, bearer_token, read_message


async def _database(request: Request) -> Engine:
    database: Engine = request.app.state.database
    return database


async def _workers(request: Request) -> int:
    workers: int = request.app.state.workers
    return workers


Database = Annotated[Engine, Depends(_database)]
Workers = Annotated[int, Depends(_workers)]
RunNumber = Annotated[int | None, Query(ge=1, le=MAX_ID, description="By default, the latest")]


def caller_with(token: str, request: Request, database: Engine) -> Caller:
    if secrets.compare_digest(token.encode(), request.app.state.admin_token.encode()):
        return FILE_ADMIN
    return holder_of(database, token) if token else PUBLIC


def _asker(request: Request, database: Database) -> Caller:
    return caller_with(bearer_token(request), request, database)


Asker = Annotated[Caller, Depends(_asker)]


async def _signed_in(asker: Asker) -> Caller:
    if asker.role is None:
        raise UnauthorizedError("This needs a token: `Authorization: Bearer ...`.")
    return asker


SignedIn = Annotated[Caller, Depends(_signed_in)]


async def _require_admin(asker: SignedIn) -> None:
    if not asker.is_admin:
        raise ForbiddenError("This is for admins only.")


ADMINS_ONLY = [Depends(_require_admin)]


def _named_run(database: Database, league: str, run: RunNumber = None) -> StoredRun:
    return find_run(database, league, run)


NamedRun = Annotated[StoredRun, Depends(_named_run)]


def message(model: type[BaseModel], limit: int = MAX_MESSAGE_BYTES) -> Any:
    """The body as `model`. Unlike with FastAPI's own, it is bounded, and read after the token."""

    async def read(request: Request) -> BaseModel:
        return await read_message(request, model, limit)

    return Depends(read)
