from collections.abc import AsyncIterator, Iterator
from itertools import islice

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from fairtick.results import Comparison, Leaderboard
from fairtick_server.competitions.secrecy import is_hidden_from
from fairtick_server.dependencies import Asker, Database, NamedRun
from fairtick_server.rankings.leaderboard import comparisons_of, every_comparison, leaderboard_json

router = APIRouter(tags=["leagues"])

_PAIRS_AT_ONCE = 1000  # a thousand entrants make half a million


@router.get("/leagues/{league}/leaderboard", response_model=Leaderboard)
def get_leaderboard(database: Database, run: NamedRun, asker: Asker) -> Response:
    """The standings, a table for each game, and pairs of entrants compared."""
    parts = leaderboard_json(database, run, with_games=not is_hidden_from(database, run, asker))

    async def body() -> AsyncIterator[bytes]:
        for part in parts:
            yield part

    headers = {"Content-Length": str(sum(map(len, parts)))}
    return StreamingResponse(body(), headers=headers, media_type="application/json")


@router.get("/leagues/{league}/comparisons", response_model=list[Comparison])
def get_comparisons(database: Database, run: NamedRun, agent: str | None = None) -> Response:
    """Every pair of entrants compared, or one entrant with each other one."""
    pairs = iter(
        every_comparison(database, run) if agent is None else comparisons_of(database, run, agent)
    )

    def body() -> Iterator[bytes]:
        yield b"["
        separator = b""
        while batch := list(islice(pairs, _PAIRS_AT_ONCE)):
            yield separator + to_json(batch)[1:-1]
            separator = b","
        yield b"]"

    return StreamingResponse(body(), media_type="application/json")
