"""`fairtick image`."""

from typing import Annotated

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import say, show, show_json

app = typer.Typer(help="The image on which Python agents run in containers.", no_args_is_help=True)


@app.command()
def build(
    base: Annotated[
        str | None,
        typer.Option(help="An image with this Python version; by default, python:3.x-slim."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Build the agent image from this installation, unless it is current."""
    from fairtick_server.containers.agent_image import AGENT_IMAGE, DEFAULT_BASE, build_agent_image
    from fairtick_server.containers.engine import connect

    with connect() as engine:
        image_id = build_agent_image(engine, base or DEFAULT_BASE, progress=say)
    if as_json:
        return show_json({"name": AGENT_IMAGE, "id": image_id})
    return show(f"{AGENT_IMAGE} is {image_id}")
