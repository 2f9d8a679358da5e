"""The three requests of an agent. They use no dependencies, which cost time on the clock."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response

from fairtick.protocol import MAX_FIGURE_BYTES, Figures, Join, Move, Turn, Welcome
from fairtick_server.errors import UnauthorizedError
from fairtick_server.referee.figures import SentFigures
from fairtick_server.referee.live import LiveMatch
from fairtick_server.web import bearer_token, documented_body, json_response, read_message

PATH = "/api/v1/play"

SeatFinder = Callable[[str], tuple[LiveMatch, int] | None]


def referee_router(find_seat: SeatFinder) -> APIRouter:
    """Routes for the matches in which `find_seat` finds a token's seat."""
    router = APIRouter(prefix=PATH, tags=["play"])

    def seat_of(request: Request) -> tuple[LiveMatch, int]:
        seat = find_seat(bearer_token(request))
        if seat is None:
            raise UnauthorizedError("Send an open match's seat token: `Authorization: Bearer ...`.")
        return seat

    @router.post("/move", response_model=Turn, openapi_extra=documented_body(Move))
    async def move(request: Request) -> Response:
        live, index = seat_of(request)
        return json_response(await live.move(index, await read_message(request, Move)))

    @router.post("/join", response_model=Welcome, openapi_extra=documented_body(Join))
    async def join(request: Request) -> Response:
        live, index = seat_of(request)
        return json_response(await live.join(index, await read_message(request, Join)))

    @router.post("/figures", status_code=204, openapi_extra=documented_body(Figures))
    async def figures(request: Request) -> None:
        live, index = seat_of(request)
        live.keep_figures(index, await read_message(request, SentFigures, MAX_FIGURE_BYTES))

    return router
