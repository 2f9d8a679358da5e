"""Practice matches whose ticks a browser paces."""

import asyncio
from typing import Annotated, Any
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from pydantic_core import to_json

from fairtick import Agent, Budget
from fairtick.errors import unknown_name
from fairtick.protocol import Join, Move
from fairtick_server.dependencies import Database, message
from fairtick_server.errors import InvalidError, NotFoundError
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.practice.lobby import Lobby
from fairtick_server.practice.opening import PracticeRequest, open_match
from fairtick_server.referee.live import LiveMatch
from fairtick_server.referee.match import Match
from fairtick_server.site.frames import Film
from fairtick_server.site.routing import PageRoute
from fairtick_server.web import json_response

router = APIRouter(prefix="/keyboard", route_class=PageRoute)

OPPONENT = "one-step"
_OPPONENT_CALLS = 100


class Seat(BaseModel, extra="forbid"):
    token: str


class Tick(Seat):
    actions: list[str] = Field(min_length=1, description="A seat left out is the opponent's")


class _Screen:
    def __init__(self, match: Match) -> None:
        self.film = Film(match.game)
        self.turn = asyncio.Lock()
        self._opponent: Agent | None = None

    def opponent_action(self, match: Match) -> str:
        self._opponent = self._opponent or resolve_agent(OPPONENT, None).create()
        state = match.state.copy()  # whose chance is not the match's
        state.seat = 1
        return self._opponent.act(state, Budget.of_calls(state, _OPPONENT_CALLS))


_screens: WeakKeyDictionary[LiveMatch, _Screen] = WeakKeyDictionary()


@router.post("/start")
async def start(
    request: Request,
    database: Database,
    wanted: Annotated[PracticeRequest, message(PracticeRequest)],
) -> Response:
    live = await open_match(request.app.state.lobby, database, wanted)
    await asyncio.gather(*(live.join(seat, Join()) for seat in range(live.match.game.players)))
    screen = _screens[live] = _Screen(live.match)
    opening = await run_in_threadpool(screen.film.opening, live.match.state)
    return _reply(live.match, opening, token=live.tokens[0])


@router.post("/tick")
async def tick(request: Request, sent: Annotated[Tick, message(Tick)]) -> Response:
    seat = request.app.state.lobby.find_seat(sent.token)
    if seat is None or seat[0] not in _screens:
        raise NotFoundError("This match has expired. Start another.")
    live: LiveMatch = seat[0]
    screen, match = _screens[live], live.match
    actions = sent.actions[: match.game.players]
    for action in actions:  # all before any, or one seat would wait for the other for ever
        if not match.is_action(action):
            raise InvalidError(unknown_name("action", action, match.game.action_names))
    async with screen.turn:
        if len(actions) < match.game.players:
            actions.append(await run_in_threadpool(screen.opponent_action, match))
        moves = [Move(tick=match.tick, action=action) for action in actions]
        await asyncio.gather(*map(live.move, range(len(moves)), moves))
        return _reply(match, await run_in_threadpool(screen.film.frame, match.state))


@router.post("/leave", status_code=204)
async def leave(request: Request, sent: Annotated[Seat, message(Seat)]) -> Response:
    """Make room for somebody else's match."""
    lobby: Lobby = request.app.state.lobby
    if seat := lobby.find_seat(sent.token):
        lobby.close(seat[0])
    return Response(status_code=204)


def _reply(match: Match, frame: dict[str, Any], **more: str) -> Response:
    reply = {"frame": frame, "outcomes": match.outcomes if match.over else None, **more}
    return json_response(to_json(reply, inf_nan_mode="null").decode())
