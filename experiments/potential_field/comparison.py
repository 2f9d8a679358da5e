"""Puts our win rates beside the paper's, as Markdown."""

from collections.abc import Iterable
from statistics import fmean

import paper

from fairtick.results import GameRow, Leaderboard
from fairtick_server.rankings.statistics import rate_interval
from fairtick_server.reports.formats import markdown
from fairtick_server.reports.tables import Table

SETS = {
    **paper.WINS,
    "all": {game: wins for each in paper.WINS.values() for game, wins in each.items()},
}


def rows_of(board: Leaderboard, agent: str, games: Iterable[str] | None) -> list[GameRow]:
    tables = [each for each in board.games if games is None or each.game in games]
    return [row for each in tables for row in each.rows if row.agent == agent]


def win_rate(rows: list[GameRow], digits: int = 1) -> str:
    wins, plays = sum(row.wins for row in rows), sum(row.matches for row in rows)
    low, high = rate_interval(wins, plays) or (0, 1)
    return f"{100 * wins / plays:.{digits}f} ({100 * low:.0f} to {100 * high:.0f})"


def by_set(part: str, board: Leaderboard, published: bool) -> Table:
    sets = SETS if published else {"all": None}
    rows = []
    for standing in board.standings:
        cells = [win_rate(rows_of(board, standing.agent, games)) for games in sets.values()]
        firsts = sum(row.rank == 1 for row in rows_of(board, standing.agent, None))
        rows.append([standing.agent, *cells, str(firsts)])
        if published and part == "paper" and standing.agent in paper.AGENTS:
            column = paper.AGENTS.index(standing.agent)
            means = [fmean(wins[column] for wins in games.values()) for games in SETS.values()]
            rows.append(["in the paper", *(f"{mean:.1f}" for mean in means), ""])
    headers = ["Agent", *(f"Wins, {name} (%)" for name in sets), "Games ranked first"]
    return Table(f"{part}: wins", headers, rows, (0,))


def by_game(board: Leaderboard) -> Table:
    rows = []
    for game, wins in SETS["all"].items():
        ours = [win_rate(rows_of(board, agent, [game]), digits=0) for agent in paper.AGENTS]
        rows.append(
            [game, *(cell for pair in zip(ours, wins, strict=True) for cell in map(str, pair))]
        )
    headers = ["Game", *(name for agent in paper.AGENTS for name in (agent, "Paper"))]
    return Table("paper: each game", headers, rows, (0,))


def paired(part: str, board: Leaderboard) -> Table:
    rows = [
        [
            f"{each.first} against {each.second}",
            *(
                f"{test.first} to {test.second}, p = {test.p_value:.2g}"
                for test in (each.wins, each.results)
            ),
        ]
        for each in board.comparisons
    ]
    headers = ["Pair", "Plays that only one won", "Plays that one did better in"]
    return Table(f"{part}: paired plays", headers, rows, (0,))


def comparison_page(boards: dict[str, Leaderboard], published: bool) -> str:
    tables = []
    for part, board in boards.items():
        tables += [by_set(part, board, published), paired(part, board)]
        if part == "paper" and published:
            tables.append(by_game(board))
    heading = "# The potential-field experiment\n\nBrackets hold 95% intervals.\n"
    return "\n".join([heading, *map(markdown, tables)])
