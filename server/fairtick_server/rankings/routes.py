from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from fairtick.results import Comparison, Leaderboard
from fairtick_server.competitions.secrecy import is_hidden_from
from fairtick_server.dependencies import Asker, Database, NamedRun
from fairtick_server.rankings.leaderboard import comparisons_of, leaderboard_json

router = APIRouter(tags=["leagues"])


@router.get("/leagues/{league}/leaderboard", response_model=Leaderboard)
def get_leaderboard(database: Database, run: NamedRun, asker: Asker) -> Response:
    """The standings, a table for each game, and pairs of entrants compared."""
    parts = leaderboard_json(database, run, with_games=not is_hidden_from(database, run, asker))

    async def body() -> AsyncIterator[bytes]:
        for part in parts:
            yield part

    headers = {"Content-Length": str(sum(map(len, parts)))}
    return StreamingResponse(body(), headers=headers, media_type="application/json")


@router.get("/leagues/{league}/comparisons")
def get_comparisons(database: Database, run: NamedRun, agent: str) -> list[Comparison]:
    """One entrant compared with each other one."""
    return list(comparisons_of(database, run, agent))
