"""`fairtick competition`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairtick_cli.leaderboard import show_leaderboard
from fairtick_cli.options import AsJson, CompetitionName, Server
from fairtick_cli.output import local_time, say, show, show_estimate, show_json, show_rows
from fairtick_cli.remote import choose_competition, connect, open_private, signed_in_server

if TYPE_CHECKING:
    from fairtick.competitions import Competition, Phase

app = typer.Typer(help="Host a competition, and see how it stands.", no_args_is_help=True)

PhaseName = Annotated[str, typer.Argument(help="The phase's name.")]


@app.command()
def apply(
    file: Annotated[Path, typer.Argument(help="The competition's file.")],
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Create a competition or bring it up to date, on your server or in this machine's data."""
    from fairtick_server.address import running_server

    # Here, the file may name games and agents by their paths.
    if server or (signed_in_server() and not running_server()):
        with connect(server) as client:
            say(f"Applying it to {client.url}.")
            return show_competition(client.apply(file.read_bytes()), as_json)
    say("Applying it to this machine's data.")
    return show_competition(apply_here(file), as_json)


def apply_here(file: Path) -> "Competition":
    from fairtick_server.accounts.tokens import FILE_ADMIN
    from fairtick_server.competitions.apply import apply
    from fairtick_server.competitions.file import plan_competition_file
    from fairtick_server.competitions.views import describe
    from fairtick_server.storage.database import open_database

    plan, database = plan_competition_file(file), open_database()
    apply(database, plan)
    return describe(database, plan.file.name, FILE_ADMIN)


@app.command("show")
def show_phases(
    name: CompetitionName = None, server: Server = None, as_json: AsJson = False
) -> None:
    """Show the phases, with their times, quotas, games and progress."""
    with connect(server) as client:
        show_competition(client.competition(choose_competition(client, name)), as_json)


@app.command()
def standings(
    phase: Annotated[str | None, typer.Argument(help="By default, the latest to start.")] = None,
    name: CompetitionName = None,
    server: Server = None,
    full: Annotated[bool, typer.Option("--full", help="Add each game's table.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a phase's leaderboard."""
    from fairtick.errors import FairtickError

    with connect(server) as client:
        phases = client.competition(choose_competition(client, name)).phases
        started = {each.name: each.league for each in phases if each.run}
        if not started or (phase and phase not in started):
            raise FairtickError(
                f"The phases that have started are: {', '.join(started) or 'none'}."
            )
        board = client.leaderboard(started[phase or list(started)[-1]])
    show_leaderboard(board, as_json, full=full)


@app.command()
def roster(
    file: Annotated[Path, typer.Argument(help="A CSV file with a row for each person.")],
    tokens: Annotated[Path, typer.Option(help="New tokens are added to it.")] = Path("tokens.csv"),
    name: CompetitionName = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Add or update people and teams, and write the tokens of the new accounts."""
    from fairtick_server.reports.formats import csv_text

    content = file.read_bytes()
    # Opened first, because the server tells a token only once.
    with connect(server) as client, open_private(tokens, "a") as out:
        enrolment = client.enrol(choose_competition(client, name), content)
        new = [each.model_dump() for each in enrolment.members if each.token]
        out.write(csv_text(new, header=out.tell() == 0))
    if as_json:
        return show_json(enrolment)
    people, teams = len(enrolment.members), len({each.team for each in enrolment.members})
    if enrolment.ignored_columns:
        say(f"Columns that were not used: {', '.join(enrolment.ignored_columns)}.")
    if enrolment.emptied_teams:
        say(f"Everyone has left these teams: {', '.join(enrolment.emptied_teams)}.")
        say("Their submissions are not ranked unless someone is put back.")
    return show(f"People: {people}. Teams: {teams}. New tokens in {tokens}: {len(new)}.")


@app.command()
def estimate(
    phase: PhaseName, name: CompetitionName = None, server: Server = None, as_json: AsJson = False
) -> None:
    """Say how long a phase takes to play, with the entries as they stand."""
    with connect(server) as client:
        found = client.estimate_phase(choose_competition(client, name), phase)
    if not found.matches:
        say("No team has an entry yet. Ask again when some have.")
    show_estimate(found, as_json)


@app.command()
def close(
    phase: PhaseName, name: CompetitionName = None, server: Server = None, as_json: AsJson = False
) -> None:
    """Close a phase now and for good, with all before it. A final then starts."""
    with connect(server) as client:
        show_competition(client.close_phase(choose_competition(client, name), phase), as_json)


@app.command()
def reveal(
    phase: PhaseName, name: CompetitionName = None, server: Server = None, as_json: AsJson = False
) -> None:
    """Publish a hidden phase's games, results and replays, for good."""
    with connect(server) as client:
        show_competition(client.reveal_phase(choose_competition(client, name), phase), as_json)


@app.command()
def grades(
    phase: Annotated[str | None, typer.Argument(help="By default, the last.")] = None,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")] = Path("grades.csv"),
    name: CompetitionName = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Export each person's result, safe to open in a spreadsheet."""
    from fairtick.errors import FairtickError

    with connect(server) as client:
        name = choose_competition(client, name)
        if as_json:
            return show_json(client.grades(name, phase))
        content = client.grades_csv(name, phase)
    try:
        with out.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise FairtickError(
            f"{out} is there already, and may have marks added to it. Name another with --out."
        ) from None
    return show(out)


def show_competition(competition: "Competition", as_json: bool) -> None:
    if as_json:
        show_json(competition)
        return
    show(competition.name)
    headers = ["Phase", "State", "Opens", "Closes", "Quota", "League", "Matches"]
    show_rows(headers, map(_phase_cells, competition.phases), range(len(headers)))
    for phase in competition.phases:
        games = ", ".join(phase.games or ["not shown"])
        show(f"Games of {phase.name}{' (hidden)' * phase.hidden}: {games}")
        if phase.waiting_for:
            numbers = ", ".join(map(str, phase.waiting_for))
            show(f"{phase.name} starts once these submissions are checked: {numbers}.")


def _phase_cells(phase: "Phase") -> list[str]:
    quotas = {"in all": phase.quota, "a day": phase.daily_quota}
    return [
        phase.name,
        phase.state,
        local_time(phase.opens),
        local_time(phase.closes),
        ", ".join(f"{count} {span}" for span, count in quotas.items() if count is not None),
        phase.league,
        f"{phase.run.played}/{phase.run.planned} {phase.run.status}" if phase.run else "",
    ]
