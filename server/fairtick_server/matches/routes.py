from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from fairtick.protocol import Figures
from fairtick.replay import SUFFIX, Replay
from fairtick.results import MatchPage, MatchResult, MoveTimes, Rematch, Run
from fairtick_server.competitions.secrecy import check_visible, own_seats
from fairtick_server.dependencies import (
    ADMINS_ONLY,
    Asker,
    Database,
    NamedRun,
    RunNumber,
    SignedIn,
    message,
)
from fairtick_server.errors import ForbiddenError, WithheldError
from fairtick_server.leagues.runs import find_run, get_run
from fairtick_server.matches import queries, rematches
from fairtick_server.matches.pages import MatchFilter, match_page
from fairtick_server.matches.queries import MAX_ID, Kept
from fairtick_server.matches.rematches import RematchRequest
from fairtick_server.web import documented_body

router = APIRouter(tags=["matches"])

Attempt = Annotated[int | None, Query(ge=1, le=MAX_ID, description="Of a result set aside")]


class MatchQuery(MatchFilter):
    run: RunNumber = None


def released(database: Database, match: int, asker: Asker, attempt: Attempt = None) -> Kept:
    kept = queries.get_kept(database, match, attempt)
    run = get_run(database, kept.run_id)
    check_visible(database, run, asker)
    if run.guards_keys and not asker.is_admin:
        raise WithheldError("Replays hold keys that entrants share; wait until the run finishes.")
    return kept


Released = Annotated[Kept, Depends(released)]


@router.get("/leagues/{league}/matches")
def list_matches(
    database: Database, league: str, query: Annotated[MatchQuery, Query()], asker: Asker
) -> MatchPage:
    """A page of a run's played matches, by id."""
    run = find_run(database, league, query.run)
    check_visible(database, run, asker)
    return match_page(database, run.id, query)


@router.get("/leagues/{league}/rematches")
def list_rematches(database: Database, run: NamedRun, asker: Asker) -> list[Rematch]:
    """The results that were set aside, with who did it and why."""
    check_visible(database, run, asker)
    return rematches.rematches_of(database, run)


@router.post(
    "/leagues/{league}/rematches",
    status_code=202,
    dependencies=ADMINS_ONLY,
    openapi_extra=documented_body(RematchRequest),
)
def play_again(
    database: Database,
    run: NamedRun,
    asker: Asker,
    wanted: Annotated[RematchRequest, message(RematchRequest, 200_000)],
) -> Run:
    """Set some results aside, and play their matches again."""
    return rematches.play_again(database, run, wanted, asker.name)


@router.get("/matches/{match}")
def get_match(database: Database, match: int, asker: Asker) -> MatchResult:
    check_visible(database, get_run(database, queries.run_id_of(database, match)), asker)
    return queries.get_match(database, match)


@router.get(
    "/matches/{match}/replay",
    response_class=Response,
    responses={200: {"content": {"application/gzip": {}}}},
)
def get_replay(match: int, kept: Released) -> Response:
    """The replay file: gzipped JSON."""
    headers = {"Content-Disposition": f'attachment; filename="{match}{SUFFIX}"'}
    return Response(kept.replay, media_type="application/gzip", headers=headers)


@router.get("/matches/{match}/figures")
def get_figures(kept: Released) -> list[Figures]:
    """What each seat's agent attached to its moves."""
    return [seat.figures for seat in Replay.from_bytes(kept.replay).seats]


@router.get("/matches/{match}/times")
def get_times(kept: Released) -> list[MoveTimes]:
    """What each seat was charged for each move."""
    return kept.times()


@router.get("/matches/{match}/logs")
def get_logs(asker: SignedIn, database: Database, match: int, kept: Released) -> list[str | None]:
    """What each seat's agent printed; null for another team's, as a traceback shows code."""
    if asker.is_admin:
        return [*kept.logs]
    if own := own_seats(database, match, asker):
        return [log if seat in own else None for seat, log in enumerate(kept.logs)]
    raise ForbiddenError("A log is for its own team and the admins.")
