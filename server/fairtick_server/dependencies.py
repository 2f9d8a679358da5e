"""What routes ask for by annotation."""

import secrets
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel
from sqlalchemy import Engine

from fairtick_server.accounts.tokens import FILE_ADMIN, PUBLIC, Caller, hash_of, holder_of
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


def caller_with(token_hash: str, request: Request, database: Engine) -> Caller:
    if secrets.compare_digest(token_hash, hash_of(request.app.state.admin_token)):
        return FILE_ADMIN
    return holder_of(database, token_hash)


def _asker(request: Request, database: Database) -> Caller:
    """Only the site's routes look for a session, and leave its token's hash on the request."""
    token = bearer_token(request)
    token_hash = hash_of(token) if token else getattr(request.state, "token_hash", None)
    return caller_with(token_hash, request, database) if token_hash else PUBLIC


Asker = Annotated[Caller, Depends(_asker)]


_DOCUMENTED_TOKEN = Depends(HTTPBearer(scheme_name="token", auto_error=False))


async def _signed_in(asker: Asker, _: Annotated[object, _DOCUMENTED_TOKEN]) -> Caller:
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
