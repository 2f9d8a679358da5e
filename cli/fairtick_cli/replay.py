"""`fairtick replay`."""

import itertools
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairtick_cli.options import AsJson, RunNumber, Server
from fairtick_cli.output import say, show, show_json
from fairtick_cli.remote import connect
from fairtick_cli.stored import league_name
from fairtick_cli.stored_matches import StoredMatches

if TYPE_CHECKING:
    from fairtick.api import Client

app = typer.Typer(
    help="Check, save and animate replays, and read agents' logs.", no_args_is_help=True
)

Targets = Annotated[
    list[str], typer.Argument(help="Replay files, match ids, or leagues (all their matches).")
]


@app.command()
def verify(
    targets: Targets, number: RunNumber = None, server: Server = None, as_json: AsJson = False
) -> None:
    """Play replays again on the engine; exit with 1 unless every tick and result agrees."""
    from fairtick.replay import Replay, ReplayError
    from fairtick_games import GameError

    verified, failed = 0, []
    for name, packed in _replays(targets, number, server):
        try:
            Replay.from_bytes(packed).verify()
            verified += 1
        except (ReplayError, GameError) as error:
            failed.append({"replay": name, "error": str(error)})
    if as_json:
        show_json({"verified": verified, "failed": failed})
    else:
        for failure in failed:
            show(f"{failure['replay']}: {failure['error']}")
        show(f"{verified} verified, {len(failed)} failed.")
    if failed:
        raise typer.Exit(1)


@app.command()
def save(
    targets: Targets,
    out: Annotated[Path, typer.Option(help="The folder to write ID.replay files in.")] = Path(),
    number: RunNumber = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Write stored replays to files."""
    from fairtick.replay import SUFFIX

    files = []
    for file, packed in _with_files(_replays(targets, number, server), out, SUFFIX):
        out.mkdir(parents=True, exist_ok=True)
        file.write_bytes(packed)
        files.append(file)
    if as_json:
        return show_json({"files": files})
    return show("\n".join(map(str, files)))


@app.command()
def gif(
    targets: Targets,
    out: Annotated[
        Path, typer.Option(help="The folder to write ID.gif files in; or, for one, NAME.gif.")
    ] = Path(),
    size: Annotated[int, typer.Option(min=64, max=1200, help="The longer side, in pixels.")] = 600,
    pace: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Ticks a second; by default, the game's.")
    ] = None,
    number: RunNumber = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Draw replays as animated GIFs."""
    from fairtick.errors import FairtickError
    from fairtick.replay import Replay
    from fairtick_games.animation import write_gif

    replays = _with_files(_replays(targets, number, server), out, ".gif")
    if out.suffix.lower() == ".gif":
        first = list(itertools.islice(replays, 2))
        if len(first) > 1:
            raise FairtickError(f"{out} can hold one match; for several, name a folder.")
        replays = ((out, packed) for _, packed in first)
    files = []
    for file, packed in replays:
        replay = Replay.from_bytes(packed)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_gif(replay.states(), replay.ticks, file, side=size, pace=pace)
        files.append(file)
    if as_json:
        return show_json({"files": files})
    return show("\n".join(map(str, files)))


@app.command()
def log(
    match: Annotated[int, typer.Argument(help="The match's id.")],
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Show what the agents of a match printed."""
    with _matches(server) as matches:
        logs, seats = matches.logs(match), matches.match(match).seats
    if as_json:
        show_json(logs)
        return
    for seat, text in zip(seats, logs, strict=True):
        if text is not None:  # a server withholds another team's
            say(f"--- {seat.agent} ---")
            show(text.rstrip())


def _matches(server: str | None) -> "AbstractContextManager[Client | StoredMatches]":
    return connect(server) if server else nullcontext(StoredMatches())


def _replays(
    targets: list[str], number: int | None, server: str | None
) -> Iterator[tuple[str, bytes]]:
    from fairtick.replay import SUFFIX

    with _matches(server) as matches:
        for target in dict.fromkeys(targets):
            path = Path(target)
            if path.suffix != ".toml" and (path.is_file() or path.suffix == SUFFIX):
                yield target, path.read_bytes()
            elif target.isdecimal():
                yield target, matches.replay_file(int(target))
            else:
                for match in matches.matches(league_name(target), number):
                    yield str(match.id), matches.replay_file(match.id)


def _with_files(
    replays: Iterator[tuple[str, bytes]], folder: Path, suffix: str
) -> Iterator[tuple[Path, bytes]]:
    """Two replays of one name, from two folders, must not share a file."""
    from fairtick.errors import FairtickError

    names: dict[Path, str] = {}
    for name, packed in replays:
        file = folder / f"{Path(name).stem}{suffix}"
        if names.setdefault(file, name) != name:
            raise FairtickError(f"{names[file]} and {name} would both be written to {file}.")
        yield file, packed
