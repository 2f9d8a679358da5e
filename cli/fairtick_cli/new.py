"""`fairtick new`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import show, show_json

_TEMPLATES = Path(__file__).with_name("templates")
_AGENT_FILES = {"python": "agent.py", "javascript": "agent.js"}
_DOCKERIGNORE = b"""\
# An image is uploaded whole, and hidden files may be secrets.
**/.*
**/__pycache__
venv
"""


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
    (folder / ".dockerignore").write_bytes(_DOCKERIGNORE)
    if as_json:
        return show_json({"files": files})
    play = shlex.join(["fairtick", "play", files[0].as_posix(), "arcade/orchard"])
    submit = shlex.join(["fairtick", "submit", folder.as_posix()])
    return show(
        f"Made {files[0]} and {files[1]}. Try it:\n\n  {play}\n\n"
        f"To enter a competition, after `fairtick login URL`:\n\n  {submit}"
    )


def builds_as_the_template(folder: Path) -> bool:
    """Whether building it would give only the agent image and the folder, as a server does."""
    ignore = folder / ".dockerignore"
    ignores_no_more = not ignore.is_file() or _lines(ignore.read_bytes()) == _lines(_DOCKERIGNORE)
    own, template = (each / "Dockerfile" for each in (folder, _TEMPLATES / "python"))
    return ignores_no_more and _lines(own.read_bytes()) == _lines(template.read_bytes())


def _lines(content: bytes) -> list[str]:
    lines = content.decode("utf-8-sig", errors="replace").splitlines()
    return [line for line in map(str.strip, lines) if line and not line.startswith("#")]
