"""A match's page, and what its viewer loads."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from fastapi import Request, Response
from pydantic_core import to_json

from fairtick.replay import Replay, ReplayError
from fairtick_games import GameError, from_definition
from fairtick_server.competitions.secrecy import public_games
from fairtick_server.dependencies import Asker, Database
from fairtick_server.errors import ForbiddenError, WithheldError
from fairtick_server.leagues.runs import get_run
from fairtick_server.matches import routes as api
from fairtick_server.matches.queries import run_id_of
from fairtick_server.matches.routes import Released
from fairtick_server.site.frames import Film
from fairtick_server.site.routing import page_router
from fairtick_server.site.streams import Streams
from fairtick_server.site.templating import render

router = page_router()
router.get("/matches/{match}/replay")(api.get_replay)
router.get("/matches/{match}/figures")(api.get_figures)


@router.get("/matches/{match}")
def match_page(request: Request, database: Database, match: int, asker: Asker) -> Response:
    result = api.get_match(database, match, asker)
    replay, logs = None, None
    with suppress(WithheldError, ForbiddenError):  # the page then says what it leaves out
        kept = api.released(database, match, asker)
        replay = Replay.from_bytes(kept.replay)
        logs = api.get_logs(asker, database, match, kept)
    run = get_run(database, run_id_of(database, match))
    return render(
        request,
        "match",
        match=result,
        run=run,
        replay=replay,
        logs=logs,
        objectives=_objectives(replay) if replay else {},
        is_playable=result.game in public_games(database, result.game),
    )


def _objectives(replay: Replay) -> dict[str, float]:
    """Only where one player has several: otherwise they are the scores."""
    if len(replay.objectives) == len(replay.seats):
        return {}
    named = from_definition(replay.definition).objectives
    return {each.name: value for each, value in zip(named, replay.objectives, strict=True)}


@router.get("/matches/{match}/frames")
async def frames(request: Request, kept: Released) -> Response:
    """A line of JSON for each state."""
    lines = (to_json(frame, inf_nan_mode="null") + b"\n" for frame in _frames(kept.replay))
    streams: Streams = request.app.state.streams
    gzipped = "gzip" in request.headers.get("accept-encoding", "")
    return streams.respond(kept.replay, lines, gzipped=gzipped)


def _frames(packed: bytes) -> Iterator[dict[str, Any]]:
    try:
        states = Replay.from_bytes(packed).states()
        first = next(states)
        film = Film(first.game)
        yield film.opening(first)
        yield from map(film.frame, states)
    except (ReplayError, GameError) as error:
        yield {"error": str(error)}
