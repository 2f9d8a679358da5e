"""The gallery, and the page on which a game is played."""

from functools import lru_cache
from io import BytesIO
from itertools import groupby

from anyio import to_thread
from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from fairtick_games import Game, GameSource
from fairtick_games.drawing import draw
from fairtick_games.vgdl.source import VgdlSource
from fairtick_server.competitions.secrecy import public_games
from fairtick_server.dependencies import Database
from fairtick_server.leagues.plan import file_hashes
from fairtick_server.practice.opening import public_level
from fairtick_server.site.frames import Film
from fairtick_server.site.routing import page_router
from fairtick_server.site.templating import render

router = page_router()

_PICTURE_SIDE = 560
_KEYS = {"THRUST": "UP"}


@router.get("/games")
def gallery(request: Request, database: Database, find: str = "") -> Response:
    found = [each for name, each in public_games(database).items() if find.lower() in name.lower()]
    shelves = groupby(found, lambda each: each.source.name.rpartition("/")[0])
    return render(request, "gallery", shelves=[(name, list(games)) for name, games in shelves])


@router.get("/games/{game:path}")
def game_page(
    request: Request, database: Database, game: str, level: int | None = None
) -> Response:
    public, level = public_level(database, game, level)
    source, loaded = public.source, public.source.load(level)
    return render(
        request,
        "game",
        source=source,
        levels=public.levels,
        game=loaded,
        opening=Film(loaded).opening(loaded.start()),
        controls=_controls(loaded),
        rules=source.text() if isinstance(source, VgdlSource) else None,
    )


@router.get("/pictures/{game:path}")
async def picture(
    request: Request, database: Database, game: str, level: int | None = None
) -> Response:
    public, level = await run_in_threadpool(public_level, database, game, level)

    def png() -> bytes:
        return _picture(public.source, level, tuple(file_hashes(public.source, level).values()))

    content = await to_thread.run_sync(png, limiter=request.app.state.drawing)
    headers = {"Cache-Control": "private, max-age=300"}
    return Response(content, headers=headers, media_type="image/png")


@lru_cache(maxsize=512)
def _picture(source: GameSource, level: int, _hashes: tuple[str, ...]) -> bytes:
    game, content = source.load(level), BytesIO()
    draw(game.start(), max(1, _PICTURE_SIDE // max(game.size))).save(content, "PNG")
    return content.getvalue()


def _controls(game: Game) -> dict[str, list[str]]:
    """The keys that are held for each action but the neutral one."""
    actions = getattr(game, "possible_actions", game.action_names)[1:]
    return {action: [_KEYS.get(word, word) for word in action.split("_")] for action in actions}
