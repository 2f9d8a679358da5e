"""`fairtick serve`."""

import logging
from typing import Annotated

import typer

from fairtick_cli.options import Port, Workers
from fairtick_cli.output import say


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to the network.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Workers = None,
) -> None:
    """Serve the API and practice matches, and play the leagues that are queued."""
    serve_page("/api/v1/leagues", host, port, workers)


def serve_page(path: str, host: str, port: int, workers: int | None) -> None:
    """Serve everything, and point the user to `path`."""
    from fairtick_server import app
    from fairtick_server.accounts.admin import token_path
    from fairtick_server.playing.slots import available_cores

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("fairtick_server").setLevel(logging.INFO)

    def announce(url: str) -> None:
        say(f"Serving {url}{path}\nThe admin token is in {token_path()}\nCtrl-C stops the server.")

    app.serve(host, port, workers or available_cores(), announce)
