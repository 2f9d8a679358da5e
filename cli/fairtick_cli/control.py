"""The commands of `fairtick league` that steer a run, in this machine's data or on a server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fairtick_cli.options import AsJson, League, Reason, RunNumber, Server
from fairtick_cli.output import local_time, say, show, show_estimate, show_json, show_rows
from fairtick_cli.remote import connect
from fairtick_cli.stored import StoredLeagues, league_name

if TYPE_CHECKING:
    from fairtick.api import Client
    from fairtick.results import Run

app = typer.Typer()

LeagueFile = Annotated[Path, typer.Argument(help="The league file.")]

_POLL_SECONDS = 0.5


@app.command()
def estimate(file: LeagueFile, server: Server = None, as_json: AsJson = False) -> None:
    """Check a league, and say how long it would take."""
    with _leagues(server, file) as leagues:
        show_estimate(leagues.estimate(file.read_bytes()), as_json)


@app.command()
def launch(file: LeagueFile, server: Server = None, as_json: AsJson = False) -> None:
    """Queue a league for the server, and return at once."""
    with _leagues(server, file) as leagues:
        say(leagues.estimate(file.read_bytes()).describe())
        _show_run(leagues.launch(file.read_bytes()), server, as_json)


@app.command()
def watch(
    league: League, number: RunNumber = None, server: Server = None, as_json: AsJson = False
) -> None:
    """Follow a run until it stops; exit with 1 unless it has finished."""
    from fairtick_cli.progress import showing_progress

    with _leagues(server) as leagues:
        run = leagues.run(league_name(league), number)
        _warn_if_unattended(run, server)
        with showing_progress(run.played, run.planned) as progress:
            while run.status in ("queued", "running"):
                time.sleep(_POLL_SECONDS)
                run = leagues.run(run.league, run.run)
                progress(run.played)
    _show_run(run, server, as_json)
    if run.status != "finished":
        raise typer.Exit(1)


def _add_control(action: Literal["pause", "resume", "cancel"], description: str) -> None:
    @app.command(action, help=description)
    def control(
        league: League, number: RunNumber = None, server: Server = None, as_json: AsJson = False
    ) -> None:
        with _leagues(server) as leagues:
            _show_run(leagues.control(league_name(league), action, number), server, as_json)


_add_control("pause", "Start no more of a run's matches until it is resumed.")
_add_control("resume", "Queue a paused or incomplete run.")
_add_control("cancel", "Stop a run for good. Its results are kept.")


@app.command()
def rematch(
    league: League,
    matches: Annotated[list[int], typer.Argument(help="The matches' ids.")],
    reason: Reason,
    number: RunNumber = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Play matches again. Their old results are kept, with your name and the reason."""
    with _leagues(server) as leagues:
        _show_run(leagues.play_again(league_name(league), matches, reason, number), server, as_json)


@app.command()
def rematches(
    league: League, number: RunNumber = None, server: Server = None, as_json: AsJson = False
) -> None:
    """List the results that were set aside, with who did it and why."""
    from fairtick_cli.play import SEAT_HEADERS, seat_cells

    with _leagues(server) as leagues:
        found = leagues.rematches(league_name(league), number)
    if as_json:
        return show_json(found)
    rows = [
        (each.result.id, local_time(each.requested_at), each.requested_by, each.reason, *cells)
        for each in found
        for cells in map(seat_cells, each.result.seats)
    ]
    return show_rows(["Match", "When", "By", "Why", *SEAT_HEADERS], rows, (1, 2, 3, 4, 5, 8))


@contextmanager
def _leagues(server: str | None, file: Path = Path()) -> Iterator["Client | StoredLeagues"]:
    if server:
        with connect(server) as client:
            yield client
    else:
        yield StoredLeagues(file)


def _show_run(run: "Run", server: str | None, as_json: bool) -> None:
    _warn_if_unattended(run, server)
    if as_json:
        return show_json(run)
    return show(f"{run.league}, run {run.run}: {run.status}, {run.played}/{run.planned} matches.")


def _warn_if_unattended(run: "Run", server: str | None) -> None:
    if not server and run.status in ("queued", "running"):
        from fairtick_server.leagues.duty import another_runner_is_active
        from fairtick_server.storage.database import open_database

        if not another_runner_is_active(open_database()):
            say("Nothing is playing it: start `fairtick serve`, or `fairtick league run FILE`.")
