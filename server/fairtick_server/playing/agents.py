"""Agents as people name them, checked and fixed into something that any worker can start."""

import json
import os
import shlex
import shutil
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from fairtick import Agent
from fairtick.errors import AgentError, unknown_name
from fairtick.loading import (
    agent_file_in,
    class_in_source,
    installed_agents,
    installed_class,
    source_of,
)
from fairtick.parameters import checked_params
from fairtick.results import EntrantRecord
from fairtick_games import Game
from fairtick_server.containers.engine import NoEngineError, connect
from fairtick_server.containers.images import BadImageError, find_image
from fairtick_server.playing.log import Log
from fairtick_server.system.processes import split_command

MAX_SOURCE_BYTES = 1_000_000
_ONLY_BUILT_IN = "a league sent over HTTP can name only built-in agents."


class AgentSpec(BaseModel, frozen=True):
    name: str
    kind: Literal["installed", "file", "command", "image", "folder"]
    target: str
    """The installed name, an absolute path, the command line, or the image's ID."""
    params: dict[str, Any] = {}
    source: str | None = None
    """The file as it was at launch, so that an edit cannot change a run halfway."""
    folder: str | None = None
    """Where the command runs."""

    @property
    def contained(self) -> bool:
        """Whether it runs in the sandbox, as anything that a stranger wrote must."""
        return self.kind in ("image", "folder")

    def create(self) -> Agent:
        agent_class = self.load_class()
        return agent_class(**checked_params(agent_class, self.params))

    def game_check(self) -> Callable[[Game], None]:
        """It raises `AgentError` for a game that this installed agent cannot play."""
        if self.kind != "installed":
            return lambda _: None
        agent_class = self.load_class()
        params = checked_params(agent_class, self.params)  # once, as a league asks for every level

        def check(game: Game) -> None:
            try:
                agent_class.check_game(game, params)
            except AgentError as error:
                raise AgentError(f"{self.name} cannot play {game.name}: {error}") from None

        return check

    def load_class(self) -> type[Agent]:
        assert not self.contained
        if self.source is None:
            return installed_class(self.target)
        return class_in_source(self.source, Path(self.target))

    def record(self) -> EntrantRecord:
        """What may be published: no path, command or code."""
        digest = None if self.source is None else sha256(self.source.encode()).hexdigest()
        return EntrantRecord(
            name=self.name,
            kind=self.kind,
            agent=self.target if self.kind == "installed" else None,
            params=self.params,
            sha256=self.target.removeprefix("sha256:") if self.kind == "image" else digest,
        )


def image_agent(name: str, image_id: str) -> AgentSpec:
    return AgentSpec(name=name, kind="image", target=image_id)


def contained_python_agent(name: str, folder: Path) -> AgentSpec:
    """The agent in a folder's agent.py, or its only Python file, to be run on the agent image."""
    return AgentSpec(name=name, kind="folder", target=str(folder.absolute()))


def resolve_agent(
    text: str, base: Path | None, *, name: str | None = None, params: dict[str, Any] | None = None
) -> AgentSpec:
    """Read `NAME`, `FILE.py` (either may add `:key=value,...`), `cmd:COMMAND` or `image:NAME`.

    `FILE.js` is short for `cmd:node FILE.js`, and a folder for the agent's file in it. Paths are
    relative to `base`. With no base, only installed agents are allowed.
    """
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise AgentError(f"{text!r} is not UTF-8 text, or holds a NUL.")
    if text.startswith("image:"):
        if base is None:
            raise AgentError(_ONLY_BUILT_IN)
        if params:
            raise AgentError("an image takes no `params`; build them into it.")
        return _image(text.removeprefix("image:"), name)
    is_command = text.startswith("cmd:")
    target, settings = (text, "") if is_command else _split_settings(text)
    params = _parse_settings(settings) | (params or {})
    suffix = f":{settings}" if settings else ""

    is_folder = base and target not in installed_agents() and _is_folder(base, target)
    if not (is_command or target.endswith((".py", ".js")) or _is_path(target) or is_folder):
        checked_params(installed_class(target), params)
        return AgentSpec(name=name or text, kind="installed", target=target, params=params)
    if base is None:
        raise AgentError(_ONLY_BUILT_IN)
    if is_command:
        return _command(text.removeprefix("cmd:"), base.absolute(), name, params)
    # Path's own methods raise on "~nobody", and on a circle of links.
    path = Path(os.path.realpath(base / os.path.expanduser(target)))  # noqa: PTH111
    name = name or (path.name if is_folder else path.stem) + suffix
    if is_folder:
        is_script = (path / "agent.js").is_file() and not (path / "agent.py").is_file()
        path = path / "agent.js" if is_script else agent_file_in(path)
    if path.suffix == ".js" and _is_file(path):
        return _command(shlex.join(["node", str(path)]), base.absolute(), name, params)
    return _file(path, name, params)


def _split_settings(text: str) -> tuple[str, str]:
    drive, rest = os.path.splitdrive(text)
    target, _, settings = rest.partition(":")
    return (drive + target, settings) if "=" in settings else (text, "")


def _parse_settings(settings: str) -> dict[str, Any]:
    params = {}
    for setting in filter(None, settings.split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise AgentError(f"{setting!r} is not a parameter; write key=value.")
        try:
            params[key] = json.loads(value)
        except (ValueError, RecursionError):
            params[key] = value
    return params


def _file(path: Path, name: str, params: dict[str, Any]) -> AgentSpec:
    if not _is_file(path):
        neighbours = [each.name for each in path.parent.glob("*.[pj][ys]")]
        raise AgentError(f"in {path.parent}: {unknown_name('agent file', path.name, neighbours)}")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise AgentError(
            f"{path.name} is over {MAX_SOURCE_BYTES:,} bytes; load data from beside it."
        )
    spec = AgentSpec(
        name=name, kind="file", target=str(path), params=params, source=source_of(path)
    )
    # A file is run here only to check parameters. Its other faults are for a match to record.
    if params:
        try:
            with Log().capturing():
                agent_class = spec.load_class()
        except (Exception, SystemExit) as error:
            raise AgentError(f"{path.name} cannot be loaded: {error!r}") from error
        checked_params(agent_class, params)
    return spec


def _command(command: str, folder: Path, name: str | None, params: dict[str, Any]) -> AgentSpec:
    if params:
        raise AgentError("a command takes no `params`; put them on its command line.")
    try:
        program, *arguments = split_command(command)
    except ValueError:
        raise AgentError(f"cannot read the command {command!r}: empty, or an open quote.") from None
    if not shutil.which(folder / program if _is_path(program) else program):
        raise AgentError(f"the command's program {program!r} is missing or not executable.")
    script = next((each for each in arguments if _is_file(folder / each)), program)
    return AgentSpec(
        name=name or Path(script).stem, kind="command", target=command, folder=str(folder)
    )


def _image(reference: str, name: str | None) -> AgentSpec:
    """Fixed by its ID, so that building it again cannot change a run halfway."""
    try:
        with connect() as engine:
            return image_agent(name or reference, find_image(engine, reference))
    except (BadImageError, NoEngineError) as error:
        raise AgentError(str(error)) from None


def _is_path(text: str) -> bool:
    return "/" in text or os.sep in text


def _is_folder(base: Path, text: str) -> bool:
    return bool(text) and os.path.isdir(base / os.path.expanduser(text))  # noqa: PTH111, PTH112


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # an inline script is too long for a file's name
        return False
