"""Which server a command talks to, and with whose token. Also `fairtick login` and `logout`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import say, show, show_json

if TYPE_CHECKING:
    from fairtick.api import Client

TOKEN_VARIABLE = "FAIRTICK_TOKEN"
_PAGE = re.compile(r"(?<=[^/])/(competitions|leagues|sign-in|api/v1)(/.*)?$")


def login(
    server: Annotated[str, typer.Argument(help="The server's address.")], as_json: AsJson = False
) -> None:
    """Check a token, and remember it with its server. It is asked for, or read from a pipe."""
    from fairtick.api import Client

    server = _address(server)
    token = os.environ.get(TOKEN_VARIABLE) or (
        typer.prompt("Token", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read()
    )
    with Client(server, token.strip()) as client:
        identity = client.identity()
    _home().mkdir(parents=True, exist_ok=True)
    with open_private(_home() / "login.json", "w") as file:
        json.dump({"server": server, "token": token.strip()}, file)
    if as_json:
        return show_json(identity)
    teams = "".join(f", in team {team} of {name}" for name, team in identity.teams.items())
    return show(f"Signed in as {identity.name} ({identity.role}){teams}.")


def logout() -> None:
    """Forget the server and the token of `fairtick login`."""
    (_home() / "login.json").unlink(missing_ok=True)
    say("Signed out.")


def connect(server: str | None) -> "Client":
    """To `server`, or the one signed in to, or the one that runs on this machine's data.

    A stored token goes only to the server that it is for.
    """
    from fairtick.api import Client
    from fairtick.errors import ServerError
    from fairtick_server.address import running_server

    tokens = _saved_login()
    if local := running_server():
        tokens.setdefault(local, _read("admin.token"))
    url = _address(server) if server else next(iter(tokens), "")
    if not url:
        raise ServerError(
            "There is no server to ask. Run `fairtick login URL`, or `fairtick serve` to host one."
        )
    return Client(url, os.environ.get(TOKEN_VARIABLE, "").strip() or tokens.get(url))


def signed_in_server() -> str | None:
    return next(iter(_saved_login()), None)


def choose_competition(client: "Client", name: str | None) -> str:
    """The one that is named, or else the only one that the caller can mean."""
    from fairtick.errors import FairtickError

    if name:
        return name
    names = [each.name for each in client.competitions()]
    if len(names) > 1:
        names = list(client.identity().teams) or names
    if not names:
        raise FairtickError("This server has no competition.")
    if len(names) > 1:
        raise FairtickError(f"Choose one with --competition: {', '.join(names)}.")
    return names[0]


def open_private(path: Path, mode: str) -> IO[str]:
    """A file that this creates is for its owner only."""
    return open(
        path, mode, encoding="utf-8", newline="", opener=lambda at, how: os.open(at, how, 0o600)
    )


def _address(text: str) -> str:
    """The server's own, also where people paste that of one of its pages."""
    return _PAGE.sub("", text.strip()).rstrip("/")


def _saved_login() -> dict[str, str]:
    """The token by its server, if there is one."""
    from fairtick.errors import FairtickError

    try:
        if text := _read("login.json"):
            saved = json.loads(text)
            return {_address(saved["server"]): saved["token"].strip()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise FairtickError(
            f"{_home() / 'login.json'} is damaged. Run `fairtick login URL` again."
        ) from None
    return {}


def _home() -> Path:
    from fairtick_games import home

    return home()


def _read(name: str) -> str:
    path = _home() / name
    return path.read_text(encoding="utf-8-sig").strip() if path.exists() else ""
