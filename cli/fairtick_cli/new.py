"""`fairtick new`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import show, show_json

_TEMPLATES = Path(__file__).with_name("templates")
_AGENT_FILES = {"python": "agent.py", "javascript": "agent.js"}


def new(
    folder: Annotated[Path, typer.Argument(help="A new folder, or an empty one.")],
    language: Annotated[Literal["python", "javascript"], typer.Option()] = "python",
    as_json: AsJson = False,
) -> None:
    """Make a working agent, with a Dockerfile."""
    files = [folder / _AGENT_FILES[language], folder / "Dockerfile"]
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise typer.BadParameter(f"{folder} is there already, and is not an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        file.write_bytes((_TEMPLATES / language / file.name).read_bytes())
    if as_json:
        return show_json({"files": files})
    play = shlex.join(["fairtick", "play", files[0].as_posix(), "arcade/orchard"])
    return show(f"Made {files[0]} and {files[1]}. Try it:\n\n  {play}")
