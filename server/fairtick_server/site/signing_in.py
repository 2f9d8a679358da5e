"""Exchanging a token for a session."""

import re
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from fairtick_server.accounts.tokens import hash_of
from fairtick_server.dependencies import Database, caller_with
from fairtick_server.errors import UnauthorizedError
from fairtick_server.site.routing import Form, PageRoute
from fairtick_server.site.sessions import COOKIE, LIFETIME_SECONDS, close_session, open_session
from fairtick_server.site.templating import redirect, render

# Not a `page_router`: these must work for somebody whose token has been revoked.
router = APIRouter(route_class=PageRoute)

_OWN_PATH = re.compile(r"/\w[^\\]*")


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return render(request, "sign_in", problem=None, next=None)


@router.post("/sign-in")
def sign_in(request: Request, database: Database, fields: Form) -> Response:
    token, wanted = fields.get("token", "").strip(), fields.get("next", "")
    try:
        if not token:
            raise UnauthorizedError("Paste your token first.")
        caller = caller_with(hash_of(token), request, database)
    except UnauthorizedError as error:
        return render(request, "sign_in", status=error.status, problem=str(error), next=wanted)
    if not _OWN_PATH.fullmatch(wanted):
        wanted = "/organise" if caller.is_admin else "/competitions"
    close_session(database, request.cookies.get(COOKIE, ""))
    response = RedirectResponse(wanted, HTTPStatus.SEE_OTHER)
    # A proxy that ends TLS may not say so, but the browser's origin does.
    is_secure = request.headers.get("origin", request.url.scheme).startswith("https")
    response.set_cookie(
        COOKIE, open_session(database, token), LIFETIME_SECONDS, secure=is_secure, httponly=True
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request, database: Database) -> Response:
    close_session(database, request.cookies.get(COOKIE, ""))
    response = redirect()
    response.delete_cookie(COOKIE)
    return response
