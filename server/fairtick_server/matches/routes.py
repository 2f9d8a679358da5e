from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from fairtick.protocol import Figures
from fairtick.replay import SUFFIX, Replay
from fairtick.results import MatchPage, MatchResult
from fairtick_server.dependencies import Database, IsAdmin, RunNumber, require_admin
from fairtick_server.errors import WithheldError
from fairtick_server.leagues.runs import find_run, get_run
from fairtick_server.matches import queries

router = APIRouter(tags=["matches"])


class MatchQuery(queries.MatchFilter):
    run: RunNumber = None


def _released_replay(database: Database, match: int, is_admin: IsAdmin) -> bytes:
    kept = queries.get_kept(database, match)
    if not is_admin and get_run(database, kept.run_id).status != "finished":
        raise WithheldError("Replays hold keys that entrants share; wait until the run finishes.")
    return kept.replay


ReleasedReplay = Annotated[bytes, Depends(_released_replay)]


@router.get("/leagues/{league}/matches")
def list_matches(
    database: Database, league: str, query: Annotated[MatchQuery, Query()]
) -> MatchPage:
    """A page of a run's played matches, by id."""
    return queries.match_page(database, find_run(database, league, query.run).id, query)


@router.get("/matches/{match}")
def get_match(database: Database, match: int) -> MatchResult:
    return queries.get_match(database, match)


@router.get(
    "/matches/{match}/replay",
    response_class=Response,
    responses={200: {"content": {"application/gzip": {}}}},
)
def get_replay(match: int, replay: ReleasedReplay) -> Response:
    """The replay file: gzipped JSON."""
    headers = {"Content-Disposition": f'attachment; filename="{match}{SUFFIX}"'}
    return Response(replay, media_type="application/gzip", headers=headers)


@router.get("/matches/{match}/figures")
def get_figures(replay: ReleasedReplay) -> list[Figures]:
    """What each seat's agent attached to its moves."""
    return [seat.figures for seat in Replay.from_bytes(replay).seats]


@router.get("/matches/{match}/logs", dependencies=[Depends(require_admin)])
def get_logs(database: Database, match: int) -> list[str]:
    """What each seat's agent printed. For the admin only: a traceback shows paths and code."""
    return queries.get_kept(database, match).logs
