from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

import fairtick_games
from fairtick.errors import unknown_name
from fairtick.results import Practice
from fairtick_games import Game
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
def list_games() -> list[PublicGame]:
    """The games that a practice match, or a league sent over HTTP, can name."""
    return [PublicGame(name=each.name, levels=each.levels) for each in fairtick_games.catalogue()]


@router.post("/practice", status_code=201, openapi_extra=documented_body(PracticeRequest))
async def open_practice(request: Request) -> Practice:
    """Open an unranked match, with no clock unless one is named."""
    wanted = await read_message(request, PracticeRequest)
    lobby: Lobby = request.app.state.lobby
    lobby.make_room()  # refuse before the work of loading
    game = await run_in_threadpool(_load, wanted)
    live = lobby.open(game, CLOCKS[wanted.clock] if wanted.clock else None)
    return Practice(url=str(request.base_url).rstrip("/") + PATH, tokens=live.tokens)


def _load(wanted: PracticeRequest) -> Game:
    public = {source.name: source for source in fairtick_games.catalogue()}
    if wanted.game not in public:
        raise NotFoundError(unknown_name("game", wanted.game, public))
    source = public[wanted.game]
    if wanted.level not in source.levels:
        raise NotFoundError(f"{source.name} has the levels {list(source.levels)}.")
    fairtick_games.warm_up()
    return source.load(wanted.level, max_ticks=wanted.max_ticks)
