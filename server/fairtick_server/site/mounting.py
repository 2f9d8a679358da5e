"""Adds the site to the server's app."""

import mimetypes
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter
from fastapi import APIRouter, FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from fairtick_server.site import (
    competitions,
    downloads,
    entrants,
    games,
    home,
    keyboard,
    leagues,
    matches,
    organiser,
    signing_in,
)
from fairtick_server.site.routing import PageRoute
from fairtick_server.site.streams import Streams
from fairtick_server.site.templating import render_refusal

_FEATURES = (
    *(home, leagues, entrants, downloads, matches, games, keyboard),
    *(signing_in, competitions, organiser),
)
_FILES = StaticFiles(directory=Path(__file__).with_name("static"))
# Windows's registry may call a script plain text, which a browser then refuses to run.
mimetypes.add_type("text/javascript", ".js")

files = APIRouter(route_class=PageRoute)


@files.get("/static/{name}")
async def static_file(request: Request, name: str) -> Response:
    response = await _FILES.get_response(name, request.scope)
    response.headers["Cache-Control"] = "no-cache"  # keep it, but ask whether it has changed
    return response


ROUTERS = (files, *(feature.router for feature in _FEATURES))


def add_site(app: FastAPI) -> None:
    # Drawing holds the interpreter's lock, so a second thread would only slow down the rest.
    app.state.drawing = CapacityLimiter(1)
    app.state.streams = Streams(app.state.drawing)
    for router in ROUTERS:
        app.include_router(router, tags=["site"], include_in_schema=False)

    refuse_as_api: Any = app.exception_handlers[HTTPException]

    @app.exception_handler(HTTPException)
    async def refuse_route(request: Request, error: HTTPException) -> Response:
        is_page = not request.url.path.startswith("/api/")
        if is_page and "text/html" in request.headers.get("accept", ""):
            return render_refusal(request, error.status_code, "There is no page at this address.")
        response: Response = await refuse_as_api(request, error)
        return response
