"""A leaderboard as tables of plain text, for the terminal, Markdown and LaTeX to set."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from fairtick.results import GameRow, HeadToHead, Interval, Leaderboard, SignTest, Tally

MOST_SIDE_BY_SIDE = 6


@dataclass(frozen=True)
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]
    text_columns: tuple[int, ...]
    """These are aligned to the left, and the others, which hold numbers, to the right."""
    note: str = ""


def standings_table(board: Leaderboard) -> Table:
    ranks = {row.agent: row.rank for row in board.standings}
    headers = ["Rank", "Agent", "Points", "Wins", "Win % (95%)", "Rank (95%)", "Tied with"]
    rows = [
        [
            str(row.rank),
            row.agent,
            _points(row),
            f"{row.wins}/{row.matches}",
            _win_rate(row),
            "-".join(map(str, sorted(set(row.rank_interval)))),
            spans(ranks[rival] for rival in row.tied_with),
        ]
        for row in board.standings
    ]
    for header, count in (("Forfeits", "forfeits"), ("Late moves", "late_moves")):
        if any(getattr(row, count) for row in board.standings):
            headers.append(header)
            for cells, row in zip(rows, board.standings, strict=True):
                cells.append(str(getattr(row, count)))
    _add_head_to_head(headers, rows, board.standings)
    title = f"{board.league}, run {board.run}"
    if board.status != "finished":
        title += f" ({board.status}: {board.played} of {board.planned} matches)"
    notes = [board.note, _reference_points(board)]
    notes.append("Tied with: the ranks that the results cannot separate from this one.")
    return Table(title, headers, rows, (1,), "\n".join(filter(None, notes)))


def _add_head_to_head(
    headers: list[str], rows: list[list[str]], results: Sequence[HeadToHead]
) -> None:
    """Put in place of the win rate those columns that two-player games have something for."""
    columns = {
        "Rating (95%)": [_rating(each) for each in results],
        "W-D-L": [_record(each) for each in results],
        "Cooperation % (95%)": [
            _percentage(each.cooperation, each.cooperation_interval) for each in results
        ],
    }
    if columns := {header: cells for header, cells in columns.items() if any(cells)}:
        place = headers.index("Win % (95%)")
        headers[place : place + 1] = columns
        for row, *cells in zip(rows, *columns.values(), strict=True):
            row[place : place + 1] = cells


def _reference_points(board: Leaderboard) -> str:
    points = dict.fromkeys(
        ", ".join(f"{name} {value:g}" for name, value in table.reference_point.items())
        for table in board.games
        if table.reference_point
    )
    return f"Reference point of the hypervolume: {'; or '.join(points)}." if points else ""


def games_table(board: Leaderboard) -> Table:
    rows = [
        [
            table.game,
            row.agent,
            _points(row),
            f"{row.wins}/{row.matches}",
            _win_rate(row),
            _score(row),
            "" if row.mean_ticks is None else f"{row.mean_ticks:.0f}",
        ]
        for table in board.games
        for row in table.rows
    ]
    headers = ["Game", "Agent", "Points", "Wins", "Win % (95%)", "Score (95%)", "Ticks"]
    if any(table.reference_point for table in board.games):
        headers += ["Hypervolume", "Pareto points"]
        for cells, row in zip(rows, (row for at in board.games for row in at.rows), strict=True):
            cells += [numbers([row.hypervolume]), numbers([row.pareto_points])]
    _add_head_to_head(headers, rows, [row for table in board.games for row in table.rows])
    return Table("Results in each game", headers, rows, (0, 1))


def wins_table(board: Leaderboard) -> Table:
    table = _side_by_side(board, "Win % (95%) in each game", _win_rate)
    overall = map(_win_rate, board.standings[:MOST_SIDE_BY_SIDE])
    return replace(table, rows=[*table.rows, ["All", *overall]])


def scores_table(board: Leaderboard) -> Table:
    return _side_by_side(board, "Mean score (95%) in each game", _score)


def _side_by_side(board: Leaderboard, title: str, cell: Callable[[GameRow], str]) -> Table:
    """As papers have it: a row for each game, and a column for each entrant."""
    agents = [row.agent for row in board.standings[:MOST_SIDE_BY_SIDE]]
    by_game = {table.game: {row.agent: row for row in table.rows} for table in board.games}
    rows = [[game, *(cell(row[agent]) for agent in agents)] for game, row in by_game.items()]
    note = f"The first {len(agents)} entrants." if len(agents) < len(board.standings) else ""
    return Table(title, ["Game", *agents], rows, (0,), note)


def comparisons_table(board: Leaderboard) -> Table:
    rows = [
        [
            pair.first,
            pair.second,
            str(pair.plays),
            *_sign_test(pair.wins),
            *_sign_test(pair.results),
            "yes" if pair.separated else "no",
        ]
        for pair in board.comparisons
    ]
    headers = ["First", "Second", "Plays", "Won alone", "p", "Did better", "p", "Separated"]
    note = (
        "Won alone and Did better count plays with the same chance, as first:second.\n"
        "Each p is of an exact sign test on the counts before it, Holm-corrected over all pairs."
    )
    if board.only_neighbours_compared:
        note += " Only neighbours are listed; a report's comparisons.csv has every pair."
    return Table("Paired comparisons", headers, rows, (0, 1), note)


def numbers(values: Iterable[float | None]) -> str:
    return ", ".join(f"{value:g}" for value in values if value is not None)


def _points(row: Tally) -> str:
    return str(row.points) if isinstance(row.points, int) else f"{row.points:.2f}"


def _win_rate(row: Tally) -> str:
    return _percentage(row.win_rate, row.win_rate_interval)


def _percentage(rate: float | None, interval: Interval | None) -> str:
    if rate is None or interval is None:
        return ""
    low, high = interval
    return f"{100 * rate:.1f} ({100 * low:.0f}-{100 * high:.0f})"


def _rating(row: HeadToHead) -> str:
    if row.rating is None or row.rating_interval is None:
        return ""
    low, high = row.rating_interval
    return f"{row.rating:.0f} ({low:.0f}-{high:.0f})"


def _record(row: HeadToHead) -> str:
    record = row.record
    return f"{record.won}-{record.drawn}-{record.lost}" if record and row.rating else ""


def _score(row: GameRow) -> str:
    if row.mean_score is None:
        return ""
    if row.score_interval is None:
        return f"{row.mean_score:z.1f}"
    low, high = row.score_interval
    return f"{row.mean_score:z.1f} ({low:z.1f} to {high:z.1f})"


def _sign_test(test: SignTest) -> list[str]:
    return [f"{test.first}:{test.second}", f"{test.p_value:.2g}"]


def spans(ranks: Iterable[int]) -> str:
    """Like `1-3, 5`."""
    spans: list[list[int]] = []
    for rank in sorted(set(ranks)):
        if spans and spans[-1][-1] == rank - 1:
            spans[-1][1:] = [rank]
        else:
            spans.append([rank])
    return ", ".join("-".join(map(str, span)) for span in spans)
