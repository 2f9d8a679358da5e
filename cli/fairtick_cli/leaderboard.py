"""`fairtick leaderboard`."""

from typing import TYPE_CHECKING, Annotated

import typer

from fairtick_cli.options import AsJson, League, RunNumber, Server
from fairtick_cli.output import show, show_json, show_table
from fairtick_cli.remote import connect
from fairtick_cli.stored import league_name, open_run

if TYPE_CHECKING:
    from fairtick.results import Leaderboard


def leaderboard(
    league: League,
    server: Server = None,
    full: Annotated[
        bool, typer.Option("--full", help="Add the tables of each game and of each pair.")
    ] = False,
    number: RunNumber = None,
    as_json: AsJson = False,
) -> None:
    """Show the table of a local or a remote league."""
    if server:
        with connect(server) as client:
            board = client.leaderboard(league_name(league), number)
    else:
        from fairtick_server.rankings.leaderboard import leaderboard_of

        board = leaderboard_of(*open_run(league, number))
    show_leaderboard(board, as_json, full=full)


def show_leaderboard(board: "Leaderboard", as_json: bool, *, full: bool = False) -> None:
    from fairtick_server.reports.cross_table import MOST_COLUMNS, cross_table
    from fairtick_server.reports.tables import comparisons_table, games_table, standings_table

    if as_json:
        show_json(board)
        return
    show_table(standings_table(board))
    brief = (cross_table,) if len(board.standings) <= MOST_COLUMNS else ()
    for make_table in (cross_table, games_table, comparisons_table) if full else brief:
        if (table := make_table(board)).rows:  # a hidden phase has no games to show
            show("")
            show_table(table)
