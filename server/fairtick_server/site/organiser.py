"""An admin's page: launching leagues and steering them."""

from typing import Annotated

from fastapi import Request, Response
from sqlalchemy import Engine

from fairtick_server.dependencies import ADMINS_ONLY, Database, NamedRun, Workers
from fairtick_server.errors import RefusalError
from fairtick_server.leagues import routes as api
from fairtick_server.leagues.file import MAX_FILE_BYTES, LeagueSource
from fairtick_server.site.routing import form, page_router
from fairtick_server.site.templating import redirect, render

router = page_router()

_EXAMPLE = """\
name = "spring"
agents = ["random", "one-step", "mcts"]
games = ["arcade/*"]
levels = [0, 1]
repeats = 3
clock = { calls = 1000 }
"""
_MAX_FORM_BYTES = 3 * MAX_FILE_BYTES  # a byte of the file may travel as %XX


@router.get("/organise", dependencies=ADMINS_ONLY)
def organiser_page(request: Request, database: Database) -> Response:
    return _page(request, database, _EXAMPLE)


@router.post("/organise", dependencies=ADMINS_ONLY)
def launch(
    request: Request,
    database: Database,
    workers: Workers,
    fields: Annotated[dict[str, str], form(_MAX_FORM_BYTES)],
) -> Response:
    """A file with a mistake comes back as it was sent."""
    text = fields.get("file", "")
    try:
        source = LeagueSource(text.encode(), "file")
        if fields.get("do") == "estimate":
            estimate = api.estimate_league(database, source, workers)
            return _page(request, database, text, estimate=estimate.describe())
        run = api.launch_league(database, source)
    except RefusalError as error:
        return _page(request, database, text, error.status, problem=str(error))
    return redirect("leagues", run.league)


@router.post("/leagues/{league}/pause", dependencies=ADMINS_ONLY)
def pause(database: Database, run: NamedRun) -> Response:
    return redirect("leagues", api.pause_league(database, run).league, run=run.run)


@router.post("/leagues/{league}/resume", dependencies=ADMINS_ONLY)
def resume(database: Database, run: NamedRun) -> Response:
    return redirect("leagues", api.resume_league(database, run).league, run=run.run)


@router.post("/leagues/{league}/cancel", dependencies=ADMINS_ONLY)
def cancel(database: Database, run: NamedRun) -> Response:
    return redirect("leagues", api.cancel_league(database, run).league, run=run.run)


def _page(
    request: Request,
    database: Engine,
    text: str,
    status: int = 200,
    *,
    estimate: str | None = None,
    problem: str | None = None,
) -> Response:
    runs = api.list_leagues(database)
    return render(
        request, "organise", status=status, runs=runs, text=text, estimate=estimate, problem=problem
    )
