from fastapi import APIRouter, Request
from pydantic import BaseModel

from fairtick.results import Practice
from fairtick_server.competitions.secrecy import public_games
from fairtick_server.dependencies import Database
from fairtick_server.practice.opening import PracticeRequest, open_match
from fairtick_server.referee.routes import PATH
from fairtick_server.web import documented_body, read_message

router = APIRouter(tags=["practice"])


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
    live = await open_match(request.app.state.lobby, database, wanted)
    return Practice(url=str(request.base_url).rstrip("/") + PATH, tokens=live.tokens)
