"""Opening a practice match of a public game."""

from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field
from sqlalchemy import Engine

import fairtick_games
from fairtick.errors import unknown_name
from fairtick_games import Game
from fairtick_server.competitions.secrecy import PublicLevels, public_games
from fairtick_server.errors import NotFoundError
from fairtick_server.practice.lobby import Lobby
from fairtick_server.referee.clock import CLOCKS, ClockName
from fairtick_server.referee.live import LiveMatch

MAX_PRACTICE_TICKS = 10_000


class PracticeRequest(BaseModel, extra="forbid"):
    game: str
    level: int = 0
    max_ticks: int | None = Field(None, ge=1, le=MAX_PRACTICE_TICKS)
    clock: ClockName | None = None


async def open_match(lobby: Lobby, database: Engine, wanted: PracticeRequest) -> LiveMatch:
    lobby.make_room()  # refuse before the work of loading
    game = await run_in_threadpool(_load, database, wanted)
    return lobby.open(game, CLOCKS[wanted.clock] if wanted.clock else None)


def public_level(database: Engine, name: str, level: int | None) -> tuple[PublicLevels, int]:
    """By default, the game's first. A secret one is not found, like one that does not exist."""
    public = public_games(database, name)
    if name not in public:
        raise NotFoundError(unknown_name("game", name, public_games(database)))
    levels = public[name].levels
    if level is not None and level not in levels:
        raise NotFoundError(f"{name} has the levels {levels}.")
    return public[name], levels[0] if level is None else level


def _load(database: Engine, wanted: PracticeRequest) -> Game:
    public, level = public_level(database, wanted.game, wanted.level)
    fairtick_games.warm_up()
    return public.source.load(level, max_ticks=wanted.max_ticks)
