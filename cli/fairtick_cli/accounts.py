"""`fairtick accounts`."""

from typing import TYPE_CHECKING, Annotated

import typer

from fairtick_cli.options import AsJson, Server
from fairtick_cli.output import say, show, show_json, show_rows
from fairtick_cli.remote import connect

if TYPE_CHECKING:
    from fairtick.competitions import IssuedToken

app = typer.Typer(help="List accounts, and issue and revoke tokens.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The account's name.")]


@app.command("list")
def list_accounts(server: Server = None, as_json: AsJson = False) -> None:
    """List every account, with its teams."""
    with connect(server) as client:
        found = client.accounts()
    if as_json:
        return show_json(found)
    rows = [
        (
            each.name,
            each.full_name,
            each.role,
            ", ".join(f"{team} ({competition})" for competition, team in each.teams.items()),
            "valid" if each.has_token else "revoked",
        )
        for each in found
    ]
    return show_rows(["Account", "Name", "Role", "Teams", "Token"], rows, range(5))


@app.command()
def add_admin(name: Name, server: Server = None, as_json: AsJson = False) -> None:
    """Make an admin's account, and print its token."""
    with connect(server) as client:
        _show_token(client.add_admin(name), as_json)


@app.command()
def token(name: Name, server: Server = None, as_json: AsJson = False) -> None:
    """Print a new token for an account. Its old one stops working."""
    with connect(server) as client:
        _show_token(client.replace_token(name), as_json)


@app.command()
def revoke(name: Name, server: Server = None) -> None:
    """Revoke an account's token."""
    with connect(server) as client:
        client.revoke_token(name)
    say(f"The token of {name} is revoked.")


def _show_token(issued: "IssuedToken", as_json: bool) -> None:
    if as_json:
        return show_json(issued)
    say(f"The token of {issued.account}, which cannot be shown again:")
    return show(issued.token)
