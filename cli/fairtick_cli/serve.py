"""`fairtick serve`."""

from pathlib import Path
from typing import Annotated

import typer

from fairtick_cli.competition import apply_here, show_competition
from fairtick_cli.options import Cluster, Port, Workers
from fairtick_cli.output import say


def serve(
    file: Annotated[
        Path | None, typer.Argument(help="A competition's file, to apply first.")
    ] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 opens it to the network.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Workers = None,
    cluster: Cluster = None,
) -> None:
    """Serve the site and the API, host the competitions and play the queued leagues."""
    if file:
        show_competition(apply_here(file), as_json=False)
        _warn_if_uploads_cannot_run()
    serve_page("/competitions" if file else "/", host, port, workers, cluster)


def _warn_if_uploads_cannot_run() -> None:
    """Or the organiser would hear of it from the first contestant."""
    from fairtick.errors import FairtickError
    from fairtick_server.containers.agent_image import check_can_run

    try:
        check_can_run(python=True)
    except FairtickError as error:
        say(f"Warning: uploads will be refused. {error}")


def serve_page(
    path: str, host: str, port: int, workers: int | None, cluster: str | None = None
) -> None:
    """Serve everything, and point the user to `path`."""
    from fairtick_server import app
    from fairtick_server.accounts.admin import admin_token, token_path
    from fairtick_server.operation.logs import start_logging
    from fairtick_server.playing.slots import available_cores

    start_logging(admin_token())

    def announce(url: str) -> None:
        say(f"Serving {url}{path}\nThe admin token is in {token_path()}\nCtrl-C stops the server.")

    app.serve(host, port, workers or max(available_cores() - 1, 1), announce, cluster)
