"""What happens around every route of the site: the session, cross-site requests and refusals."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from fairtick_server.dependencies import Asker, Database
from fairtick_server.errors import ForbiddenError, RefusalError, UnauthorizedError
from fairtick_server.refusing import REFUSED, refusal_of
from fairtick_server.site.sessions import COOKIE, token_hash_of
from fairtick_server.site.templating import HEADERS, link, render, render_refusal
from fairtick_server.web import MAX_MESSAGE_BYTES, read_body


class PageRoute(APIRoute):
    """Refuses what another site has posted, and shows any refusal as a page."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_page(request: Request) -> Response:
            try:
                _check_origin(request)
                response = await handle(_without_empty_fields(request))
            except REFUSED as error:
                if request.headers.get("accept") == "application/json":
                    raise
                response = _refusal_page(request, refusal_of(error))
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return handle_page


def page_router() -> APIRouter:
    """Its routes know who has signed in. The API's own never look at the cookie."""
    noting = [Depends(_note_session), Depends(_note_asker)]
    return APIRouter(route_class=PageRoute, dependencies=noting)


def form(limit: int = MAX_MESSAGE_BYTES) -> Any:
    """The fields of a posted form."""

    async def read(request: Request) -> dict[str, str]:
        body = (await read_body(request, limit)).decode(errors="replace")
        return dict(parse_qsl(body))

    return Depends(read)


Form = Annotated[dict[str, str], form()]


async def _note_session(request: Request, database: Database) -> None:
    if key := request.cookies.get(COOKIE):
        request.state.token_hash = await run_in_threadpool(token_hash_of, database, key)


async def _note_asker(request: Request, asker: Asker) -> None:
    request.state.asker = asker


def _check_origin(request: Request) -> None:
    """Browsers say where a request comes from, and no page can make them lie."""
    if request.method == "GET":
        return
    if site := request.headers.get("sec-fetch-site"):  # sent only to HTTPS and to this machine
        is_own = site == "same-origin"
    elif origin := request.headers.get("origin"):
        is_own = origin.partition("://")[2] == urlsplit(str(request.base_url)).netloc
    else:
        is_own = COOKIE not in request.cookies
    if not is_own:
        raise ForbiddenError("This request did not come from one of this site's own pages.")


def _without_empty_fields(request: Request) -> Request:
    """A form sends them too, and means by them no choice."""
    given = [(name, value) for name, value in request.query_params.multi_items() if value]
    request.scope["query_string"] = urlencode(given).encode()
    return Request(request.scope, request.receive)


def _refusal_page(request: Request, error: RefusalError) -> Response:
    if not isinstance(error, UnauthorizedError):
        return render_refusal(request, error.status, str(error))
    is_revoked = bool(getattr(request.state, "token_hash", None))
    problem = str(error) if is_revoked else None
    wanted = link(request.scope["path"][1:]) if request.method == "GET" else None
    page = render(request, "sign_in", status=error.status, problem=problem, next=wanted)
    if is_revoked:
        page.delete_cookie(COOKIE)
    return page
