"""`fairtick league`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fairtick_cli import control
from fairtick_cli.leaderboard import show_leaderboard
from fairtick_cli.options import AsJson, Cluster, League, RunNumber, Server, Workers
from fairtick_cli.output import say, show, show_json, show_rows
from fairtick_cli.remote import connect
from fairtick_cli.stored import league_name, open_run

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from fairtick.results import MatchResult
    from fairtick_server.leagues.plan import Plan
    from fairtick_server.leagues.runs import StoredRun
    from fairtick_server.rankings.grid import Grid

app = typer.Typer(help="Run leagues, and look at their results.", no_args_is_help=True)
app.add_typer(control.app)


@app.command()
def run(
    file: Annotated[Path, typer.Argument(help="The league file.")],
    workers: Workers = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Run a league, or resume the unfinished run of that file."""
    from fairtick_server.leagues.plan import plan_file

    run_plan(plan_file(file), workers, as_json, cluster)


def run_plan(plan: "Plan", workers: int | None, as_json: bool, cluster: str | None = None) -> None:
    database, run = _play(plan, workers, cluster)
    from fairtick_server.rankings.leaderboard import leaderboard_of

    board = leaderboard_of(database, run)
    show_leaderboard(board, as_json)
    if any(row.forfeits for row in board.standings):
        say("`fairtick league matches` gives each forfeit's reason, `fairtick replay log` its log.")
    _stop_unless_finished(run)


def results_of(plan: "Plan", workers: int | None) -> tuple[dict[str, "Grid"], list[str]]:
    """For a step of a longer job: play whatever no earlier run of this plan has."""
    from fairtick_server.rankings.leaderboard import stored_grids

    database, run = finished_run(plan, workers)
    return stored_grids(database, run.id)


def finished_run(plan: "Plan", workers: int | None) -> tuple["Engine", "StoredRun"]:
    """An earlier run of this plan will do, unless the installed agents have changed since."""
    from fairtick.loading import installed_code_digest

    plan = plan.model_copy(update={"code": installed_code_digest()})
    database, run = _play(plan, workers, reuse_finished=True)
    _stop_unless_finished(run)
    return database, run


def _play(
    plan: "Plan", workers: int | None, cluster: str | None = None, *, reuse_finished: bool = False
) -> tuple["Engine", "StoredRun"]:
    from fairtick.protocol import ClockRules
    from fairtick_cli.progress import showing_progress
    from fairtick_server.leagues.duty import another_runner_is_active, play_or_follow
    from fairtick_server.leagues.estimate import estimate
    from fairtick_server.leagues.launch import launch
    from fairtick_server.leagues.pools import Venue
    from fairtick_server.leagues.runs import get_run
    from fairtick_server.playing.play import prepare
    from fairtick_server.playing.slots import available_cores
    from fairtick_server.storage.database import StorageError, open_database

    if workers and cluster:
        raise typer.BadParameter(
            "a cluster's workers bring their own cores.", param_hint="--workers"
        )
    workers = workers or available_cores()
    venue = Venue(workers, cluster)
    is_timed = isinstance(plan.conditions.clock, ClockRules)
    if is_timed and workers > available_cores():
        say(f"Warning: {workers} matches at once on {available_cores()} cores make agents late.")
    prepare(plan.entrants)  # compiles, which must not count in the estimate or break up the bar
    database = open_database()
    run = get_run(database, launch(database, plan, reuse_finished=reuse_finished))
    if reuse_finished and run.status == "finished":
        return database, run
    verb = "Resuming" if run.played else "Starting"
    say(f"{verb} {run.league}, run {run.run}: {run.played}/{run.planned} matches.")
    if is_timed and not run.played and not cluster:
        say(estimate(database, plan, workers).describe())
    if another_runner_is_active(database):
        say("Queued with the runner that is active on this database; following it.")
    try:
        with showing_progress(run.played, run.planned) as progress:
            run = play_or_follow(database, run.id, venue, progress)
    except KeyboardInterrupt:
        run = get_run(database, run.id)
        say(f"The run is {run.status}, at {run.played} of {run.planned} matches.")
        say("The same command takes it up again.")
        raise
    except StorageError:
        say("The league has stopped. The same command takes it up again.")
        raise
    return database, run


def _stop_unless_finished(run: "StoredRun") -> None:
    if run.status != "finished":
        say(f"The run is {run.status}: {run.played} of {run.planned} matches have a result.")
        raise typer.Exit(1)


@app.command("list")
def list_leagues(as_json: AsJson = False) -> None:
    """List the latest run of every league."""
    from fairtick_server.leagues.runs import latest_runs
    from fairtick_server.storage.database import open_database

    runs = latest_runs(open_database())
    if as_json:
        return show_json(runs)
    rows = [(each.league, each.run, each.status, f"{each.played}/{each.planned}") for each in runs]
    return show_rows(["League", "Run", "Status", "Matches"], rows, (0, 2))


@app.command()
def matches(
    league: League,
    agent: Annotated[str | None, typer.Option(help="Only this entrant's.")] = None,
    game: Annotated[str | None, typer.Option(help="Only this game's.")] = None,
    ending: Annotated[
        Literal["finished", "disqualified", "crashed"] | None,
        typer.Option(help="Only those that ended so."),
    ] = None,
    number: RunNumber = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """List a run's played matches, with the reason for each forfeit."""
    wanted = {"agent": agent, "game": game, "ending": ending}
    if server:
        with connect(server) as client:
            return show_matches(
                list(client.matches(league_name(league), number, **wanted)), as_json
            )
    from fairtick_server.matches.pages import all_matches, check_names

    database, run = open_run(league, number)
    if not as_json:
        check_names(database, run.id, agent, game)
    return show_matches(list(all_matches(database, run.id, **wanted)), as_json)


def show_matches(found: list["MatchResult"], as_json: bool) -> None:
    from fairtick_cli.play import SEAT_HEADERS, seat_cells

    if as_json:
        return show_json(found)
    rows = [
        (match.id, match.game, match.level, match.ticks, *seat_cells(seat))
        for match in found
        for seat in match.seats
    ]
    return show_rows(["Match", "Game", "Level", "Ticks", *SEAT_HEADERS], rows, (1, 4, 5, 8))


@app.command()
def report(
    league: League,
    out: Annotated[Path | None, typer.Option(help="The folder; by default NAME-report.")] = None,
    number: RunNumber = None,
    as_json: AsJson = False,
) -> None:
    """Write a run's tables as CSV, Markdown and LaTeX, and its plots."""
    database, run = open_run(league, number)
    from fairtick_server.reports.report import write_report

    files = write_report(database, run, out or Path(f"{run.league}-report"))
    if as_json:
        return show_json({"files": files})
    return show("\n".join(map(str, files)))
