from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from sqlalchemy import Engine

import fairtick_games
from fairtick.errors import unknown_name
from fairtick.results import Practice
from fairtick_games import Game
from fairtick_server.competitions.secrecy import public_games
from fairtick_server.dependencies import Database
from fairtick_server.errors import NotFoundError
from fairtick_server.practice.lobby import Lobby
from fairtick_server.referee.clock import CLOCKS, ClockName
from fairtick_server.referee.routes import PATH
from fairtick_server.web import documented_body, read_message

MAX_PRACTICE_TICKS = 10_000

router = APIRouter(tags=["practice"])


class PracticeRequest(BaseModel, extra="forbid"):
    game: str
    level: int = 0
    max_ticks: int | None = Field(None, ge=1, le=MAX_PRACTICE_TICKS)
    clock: ClockName | None = None


class PublicGame(BaseModel):
    name: str
    levels: list[int]


@router.get("/games")
def list_games(database: Database) -> list[PublicGame]:
    """The games that a practice match can name."""
    return [
        PublicGame(name=name, levels=each.levels) for name, each in public_games(database).items()
    ]


@router.post("/practice", status_code=201, openapi_extra=documented_body(PracticeRequest))
async def open_practice(request: Request, database: Database) -> Practice:
    """Open an unranked match, with no clock unless one is named."""
    wanted = await read_message(request, PracticeRequest)
    lobby: Lobby = request.app.state.lobby
    lobby.make_room()  # refuse before the work of loading
    game = await run_in_threadpool(_load, database, wanted)
    live = lobby.open(game, CLOCKS[wanted.clock] if wanted.clock else None)
    return Practice(url=str(request.base_url).rstrip("/") + PATH, tokens=live.tokens)


def _load(database: Engine, wanted: PracticeRequest) -> Game:
    public = public_games(database)
    if wanted.game not in public:
        raise NotFoundError(unknown_name("game", wanted.game, public))
    source, levels = public[wanted.game]
    if wanted.level not in levels:
        raise NotFoundError(f"{source.name} has the levels {levels}.")
    fairtick_games.warm_up()
    return source.load(wanted.level, max_ticks=wanted.max_ticks)
