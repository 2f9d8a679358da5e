"""Filling in the templates, in which everything is escaped."""

from datetime import datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from fairtick_server.accounts.tokens import PUBLIC

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",  # what a page shows depends on who asks
}


def link(*parts: object, **query: object) -> str:
    """An address on this site, from names that may hold anything."""
    path = "/" + "/".join(quote(str(part)) for part in parts)
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


def redirect(*parts: object, **query: object) -> RedirectResponse:
    return RedirectResponse(link(*parts, **query), HTTPStatus.SEE_OTHER)


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> HTMLResponse:
    def here(**changes: object) -> str:
        """This page with some parameters changed, from the start of its list."""
        query = {**request.query_params, "page": None, "after": None, **changes}
        return link(request.scope["path"][1:], **query)

    asker = getattr(request.state, "asker", PUBLIC)
    shared = {"asker": asker, "here": here, "query": request.query_params}
    section = request.scope["path"].split("/")[1]
    page = _ENVIRONMENT.get_template(f"{template}.html").render(shared, section=section, **values)
    return HTMLResponse(page, status, HEADERS)


def render_refusal(request: Request, status: int, message: str) -> HTMLResponse:
    title = HTTPStatus(status).phrase.capitalize()
    return render(request, "refusal", status=status, title=title, message=message)


def number(value: float | None, places: int = 1) -> str:
    if value is None:
        return ""
    text = f"{value:,}" if isinstance(value, int) else f"{value:z,.{places}f}"
    return text.replace("-", "\N{MINUS SIGN}")


def _plain_number(value: float) -> str:
    return number(int(value)) if float(value).is_integer() else number(value, 2)


def _percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.0f}%"


def _chance(p_value: float) -> str:
    text = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _counted(count: int, one: str, several: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"


def _instant(instant: datetime) -> str:
    return f"{instant.day} {instant:%b %Y, %H:%M %Z}"


_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals.update(link=link)
_ENVIRONMENT.filters.update(
    number=number,
    plain=_plain_number,
    percent=_percent,
    chance=_chance,
    counted=_counted,
    instant=_instant,
)
