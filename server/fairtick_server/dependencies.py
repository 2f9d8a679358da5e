"""What routes ask for by annotation."""

import secrets
from typing import Annotated

from fastapi import Depends, Query, Request
from sqlalchemy import Engine

from fairtick_server.errors import UnauthorizedError
from fairtick_server.leagues.runs import StoredRun, find_run
from fairtick_server.matches.queries import MAX_ID
from fairtick_server.web import bearer_token


async def _database(request: Request) -> Engine:
    database: Engine = request.app.state.database
    return database


async def _is_admin(request: Request) -> bool:
    expected: str = request.app.state.admin_token
    return secrets.compare_digest(bearer_token(request).encode(), expected.encode())


Database = Annotated[Engine, Depends(_database)]
IsAdmin = Annotated[bool, Depends(_is_admin)]
RunNumber = Annotated[int | None, Query(ge=1, le=MAX_ID, description="By default, the latest")]


async def require_admin(is_admin: IsAdmin) -> None:
    if not is_admin:
        raise UnauthorizedError("This needs the admin token: `Authorization: Bearer ...`.")


def _named_run(database: Database, league: str, run: RunNumber = None) -> StoredRun:
    return find_run(database, league, run)


NamedRun = Annotated[StoredRun, Depends(_named_run)]
