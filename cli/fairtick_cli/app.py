"""The tree of commands, and the one place where errors become messages."""

import io
import sys

import typer

from fairtick_cli import (
    accounts,
    agents,
    backup,
    bench,
    competition,
    demo,
    doctor,
    games,
    image,
    leaderboard,
    league,
    new,
    play,
    remote,
    replay,
    serve,
    submissions,
    submit,
    tune,
)
from fairtick_cli.output import say

app = typer.Typer(
    help="A tournament platform for real-time game AI.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command()(new.new)
app.command()(play.play)
app.command()(agents.agents)
app.command()(leaderboard.leaderboard)
app.command()(serve.serve)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(tune.tune)
app.command()(remote.login)
app.command()(remote.logout)
app.command()(submit.submit)
app.add_typer(submissions.app, name="submissions")
app.add_typer(competition.app, name="competition")
app.add_typer(accounts.app, name="accounts")
app.command()(doctor.doctor)
app.add_typer(league.app, name="league")
app.add_typer(replay.app, name="replay")
app.add_typer(games.app, name="games")
app.add_typer(image.app, name="image")
app.add_typer(bench.app, name="bench")


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name need not fit the terminal's encoding
    try:
        app(prog_name="fairtick")
    except Exception as error:
        from fairtick.errors import FairtickError
        from fairtick_games import GameError

        if isinstance(error, OSError) and error.filename:
            say(f"Error: {error.filename}: {error.strerror}.")
        elif isinstance(error, FairtickError | GameError):
            say(f"Error: {error}")
        else:
            raise
        sys.exit(1)
