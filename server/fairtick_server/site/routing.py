"""What happens around every route of the site: the session, cross-site requests and refusals."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from fairtick_server.dependencies import Asker
from fairtick_server.errors import ForbiddenError, RefusalError, UnauthorizedError, invalid
from fairtick_server.site.sessions import COOKIE
from fairtick_server.site.templating import HEADERS, render, render_refusal
from fairtick_server.web import MAX_MESSAGE_BYTES, read_body


class PageRoute(APIRoute):
    """Hands a session's token on as if it had been sent, so the API's dependencies serve here too.

    The API's own routes never look at the cookie.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_page(request: Request) -> Response:
            try:
                _check_origin(request)
                response = await handle(_as_to_the_api(request))
            except (RefusalError, RequestValidationError) as error:
                if request.headers.get("accept") == "application/json":
                    raise
                refusal = error if isinstance(error, RefusalError) else invalid(error.errors())
                response = _refusal_page(request, refusal)
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return handle_page


def page_router() -> APIRouter:
    return APIRouter(route_class=PageRoute, dependencies=[Depends(_note_asker)])


def form(limit: int = MAX_MESSAGE_BYTES) -> Any:
    """The fields of a posted form."""

    async def read(request: Request) -> dict[str, str]:
        body = (await read_body(request, limit)).decode(errors="replace")
        return dict(parse_qsl(body))

    return Depends(read)


Form = Annotated[dict[str, str], form()]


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


def _as_to_the_api(request: Request) -> Request:
    scope = request.scope
    if token := request.app.state.sessions.token_of(request.cookies.get(COOKIE, "")):
        MutableHeaders(scope=scope).setdefault("authorization", f"Bearer {token}")
    # A form sends its empty fields too, and means by them no choice.
    scope["query_string"] = urlencode(parse_qsl(request.url.query)).encode()
    return Request(scope, request.receive)


def _refusal_page(request: Request, error: RefusalError) -> Response:
    if not isinstance(error, UnauthorizedError):
        return render_refusal(request, error.status, str(error))
    sessions, key = request.app.state.sessions, request.cookies.get(COOKIE, "")
    problem = str(error) if sessions.token_of(key) else None
    sessions.close(key)
    wanted = request.url.path if request.method == "GET" else None
    return render(request, "sign_in", status=error.status, problem=problem, next=wanted)
