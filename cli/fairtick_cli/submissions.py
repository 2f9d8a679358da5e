"""`fairtick submissions`."""

from typing import TYPE_CHECKING, Annotated

import typer

from fairtick_cli.league import show_matches
from fairtick_cli.options import AsJson, CompetitionName, Reason, Server
from fairtick_cli.output import local_time, show, show_json, show_rows
from fairtick_cli.remote import choose_competition, connect

if TYPE_CHECKING:
    from fairtick.competitions import Submission, SubmissionReport
    from fairtick.results import MoveTimes

app = typer.Typer(help="See your submissions, and choose your entry.", no_args_is_help=True)

Number = Annotated[int, typer.Argument(help="The submission's number.")]

_MOSTLY_LATE = (
    "Warning: most moves were late, and a late move is not played. Overtime adds up, and can "
    "disqualify an agent in a longer match."
)


@app.command("list")
def list_submissions(
    team: Annotated[str | None, typer.Option(help="For admins: only this team's.")] = None,
    name: CompetitionName = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """List your team's submissions; for an admin, every team's."""
    with connect(server) as client:
        found = client.submissions(choose_competition(client, name), team)
    if as_json:
        return show_json(found)
    rows = [
        (each.id, each.team, local_time(each.created_at), each.kind, _status(each), each.reason)
        for each in found
    ]
    return show_rows(["Number", "Team", "Sent", "Kind", "Status", "Reason"], rows, range(1, 6))


@app.command("show")
def show_one(number: Number, server: Server = None, as_json: AsJson = False) -> None:
    """Show a submission, with the move times and the log of its check match."""
    with connect(server) as client:
        show_submission(client.submission(number), as_json)


@app.command()
def enter(number: Number, server: Server = None, as_json: AsJson = False) -> None:
    """Make a ready submission your team's entry."""
    with connect(server) as client:
        _show_status(client.enter(number), as_json)


@app.command()
def reject(number: Number, reason: Reason, server: Server = None, as_json: AsJson = False) -> None:
    """For admins: give up on a submission that cannot be checked."""
    with connect(server) as client:
        _show_status(client.reject(number, reason), as_json)


@app.command()
def matches(number: Number, server: Server = None, as_json: AsJson = False) -> None:
    """List the matches that a submission has played, in the phases that you may see."""
    with connect(server) as client:
        submission = client.submission(number)
        found = [
            match
            for phase in client.competition(submission.competition).phases
            if phase.run and phase.games
            for match in client.matches(phase.league, agent=submission.entrant)
        ]
    show_matches(found, as_json)
    if found and not as_json:
        last = found[-1].id
        show(f"\nA match's replay: {client.url}/matches/{last}")
        show(f"Your move times and log in it: fairtick submissions log {last}")


@app.command()
def log(
    match: Annotated[int, typer.Argument(help="The match's id.")],
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Show your agent's move times and log in one match."""
    with connect(server) as client:
        seats = zip(client.logs(match), client.times(match), strict=True)
        own = [(text, times) for text, times in seats if text is not None]
    if as_json:
        show_json([{"log": text, "times": times} for text, times in own])
        return
    for text, times in own:
        _show_trace(text, times)


def show_submission(report: "SubmissionReport", as_json: bool) -> None:
    _show_status(report, as_json)
    if report.times and not as_json:
        _show_trace(report.log or "", report.times)


def _show_status(submission: "Submission", as_json: bool) -> None:
    if as_json:
        return show_json(submission)
    return show(
        f"Submission {submission.id} is {_status(submission)}. {submission.reason or ''}".strip()
    )


def _status(submission: "Submission") -> str:
    return submission.status + " and entered" * submission.entered


def _show_trace(text: str, times: "MoveTimes") -> None:
    from textwrap import fill

    if times.charged:
        late = set(times.late_ticks)
        moves = (f"{spent:.1f}{'!' * (tick in late)}" for tick, spent in enumerate(times.charged))
        show(f"Milliseconds for each move, the first with set-up ({len(late)} late, marked !):")
        show(fill(" ".join(moves), 100))
        if len(late) > len(times.charged) / 2:
            show(_MOSTLY_LATE)
    if text.strip():
        show(f"Log:\n{text.rstrip()}")
