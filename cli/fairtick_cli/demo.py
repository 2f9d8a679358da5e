"""`fairtick demo`."""

from pathlib import Path
from typing import Annotated

import typer

from fairtick_cli.league import run_plan
from fairtick_cli.options import AsJson, Port
from fairtick_cli.serve import serve_page


def demo(
    serve: Annotated[bool, typer.Option(help="Serve the league afterwards.")] = True,
    port: Port = 8000,
    as_json: AsJson = False,
) -> None:
    """Run a small real league, print its table, then serve its site."""
    from fairtick_server.leagues.plan import plan_file

    plan = plan_file(Path(__file__).with_name("demo.toml"))
    run_plan(plan, workers=None, as_json=as_json)
    if serve:
        serve_page("/", "127.0.0.1", port, workers=None)
