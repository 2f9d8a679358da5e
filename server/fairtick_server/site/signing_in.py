"""Exchanging a token for a session."""

import re
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from fairtick_server.dependencies import Database, caller_with
from fairtick_server.errors import UnauthorizedError
from fairtick_server.site.routing import Form, PageRoute
from fairtick_server.site.sessions import COOKIE, LIFETIME_SECONDS
from fairtick_server.site.templating import redirect, render

# Not a `page_router`: these must work for somebody whose token has been revoked.
router = APIRouter(route_class=PageRoute)

_OWN_PATH = re.compile(r"/\w[^\\]*")


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return render(request, "sign_in", problem=None, next=None)


@router.post("/sign-in")
async def sign_in(request: Request, database: Database, fields: Form) -> Response:
    token, wanted = fields.get("token", "").strip(), fields.get("next", "")
    try:
        if not token:
            raise UnauthorizedError("Paste your token first.")
        caller = await run_in_threadpool(caller_with, token, request, database)
    except UnauthorizedError as error:
        return render(request, "sign_in", status=error.status, problem=str(error), next=wanted)
    if not _OWN_PATH.fullmatch(wanted):
        wanted = "/organise" if caller.is_admin else "/competitions"
    sessions = request.app.state.sessions
    sessions.close(request.cookies.get(COOKIE, ""))
    response = RedirectResponse(wanted, HTTPStatus.SEE_OTHER)
    # A proxy that ends TLS may not say so, but the browser's origin does.
    is_secure = request.headers.get("origin", request.url.scheme).startswith("https")
    response.set_cookie(
        COOKIE, sessions.open(token), LIFETIME_SECONDS, secure=is_secure, httponly=True
    )
    return response


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    request.app.state.sessions.close(request.cookies.get(COOKIE, ""))
    response = redirect()
    response.delete_cookie(COOKIE)
    return response
