"""`fairtick replay`."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from fairtick_cli.options import AsJson, RunNumber
from fairtick_cli.output import say, show, show_json
from fairtick_cli.stored import open_run

app = typer.Typer(
    help="Check, save and animate replays, and read agents' logs.", no_args_is_help=True
)

Targets = Annotated[
    list[str], typer.Argument(help="Replay files, match ids, or leagues (all their matches).")
]


@app.command()
def verify(targets: Targets, number: RunNumber = None, as_json: AsJson = False) -> None:
    """Play replays again on the engine; exit with 1 unless every tick and result agrees."""
    from fairtick.replay import Replay, ReplayError
    from fairtick_games import GameError

    verified, failed = 0, []
    for name, packed in _replays(targets, number):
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
    as_json: AsJson = False,
) -> None:
    """Write stored replays to files."""
    from fairtick.replay import SUFFIX

    files = []
    for name, packed in _replays(targets, number):
        out.mkdir(parents=True, exist_ok=True)
        files.append(out / f"{Path(name).stem}{SUFFIX}")
        files[-1].write_bytes(packed)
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
    as_json: AsJson = False,
) -> None:
    """Draw replays as animated GIFs."""
    from fairtick.errors import FairtickError
    from fairtick.replay import Replay
    from fairtick_games.animation import write_gif

    replays, is_file = _replays(targets, number), out.suffix.lower() == ".gif"
    if is_file:
        first = list(itertools.islice(replays, 2))
        if len(first) > 1:
            raise FairtickError(f"{out} can hold one match; for several, name a folder.")
        replays = iter(first)
    files = []
    for name, packed in replays:
        replay = Replay.from_bytes(packed)
        files.append(out if is_file else out / f"{Path(name).stem}.gif")
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        write_gif(replay.states(), replay.ticks, files[-1], side=size, pace=pace)
    if as_json:
        return show_json({"files": files})
    return show("\n".join(map(str, files)))


@app.command()
def log(
    match: Annotated[int, typer.Argument(help="The match's id.")], as_json: AsJson = False
) -> None:
    """Show what the agents of a match printed."""
    from fairtick_server.matches.queries import get_kept, get_match
    from fairtick_server.storage.database import open_database

    database = open_database()
    logs = get_kept(database, match).logs
    if as_json:
        show_json(logs)
        return
    for seat, text in zip(get_match(database, match).seats, logs, strict=True):
        say(f"--- {seat.agent} ---")
        show(text.rstrip())


def _replays(targets: list[str], number: int | None) -> Iterator[tuple[str, bytes]]:
    from fairtick.replay import SUFFIX

    for target in targets:
        path = Path(target)
        if path.suffix != ".toml" and (path.is_file() or path.suffix == SUFFIX):
            yield target, path.read_bytes()
        else:
            yield from _stored_replays(target, number)


def _stored_replays(target: str, number: int | None) -> Iterator[tuple[str, bytes]]:
    from fairtick_server.matches.pages import all_matches
    from fairtick_server.matches.queries import get_kept
    from fairtick_server.storage.database import open_database

    if target.isdecimal():
        yield target, get_kept(open_database(), int(target)).replay
        return
    database, run = open_run(target, number)
    for match in all_matches(database, run.id):
        yield str(match.id), get_kept(database, match.id).replay
