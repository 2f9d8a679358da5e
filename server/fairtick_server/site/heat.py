"""The cells of the two coloured tables: entrants by games, and entrants by entrants."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from fairtick.results import GameTable, Leaderboard, Pairing
from fairtick_server.site.templating import number

SHADES = 8
Measure = Literal["win_rate", "points", "mean_score"]


class Cell(NamedTuple):
    value: float
    text: str
    shade: int
    """From 0 to `SHADES`."""


def game_cells(table: GameTable, measure: Measure) -> dict[str, Cell]:
    """By entrant. Rates are shaded on one scale, and points and scores within their game."""
    values = {row.agent: getattr(row, measure) for row in table.rows if row.matches}
    values = {agent: value for agent, value in values.items() if value is not None}
    if measure == "win_rate":
        return {agent: _rate(value) for agent, value in values.items()}
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    low = min(low, 0) if measure == "points" else low
    return {
        agent: Cell(value, number(value), round(SHADES * (value - low) / (high - low or 1)))
        for agent, value in values.items()
    }


def cross_cells(board: Leaderboard, agents: Iterable[str]) -> dict[str, dict[str, Cell]]:
    """For each of `agents`, by the rival or partner that it has met."""
    wanted = set(agents)
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)
    for pair in board.cross_table:
        for own, other in ((pair.first, pair.second), (pair.second, pair.first)):
            if own in wanted and (cell := _meeting(pair, own)):
                cells[own][other] = cell
    return cells


def _meeting(pair: Pairing, own: str) -> Cell | None:
    """Their competitive record or, if they only ever cooperated, their wins together."""
    won, drawn, lost = pair.record.won, pair.record.drawn, pair.record.lost
    if own != pair.first:
        won, lost = lost, won
    if matches := won + drawn + lost:
        text = "\N{EN DASH}".join(map(str, (won, drawn, lost)))
        return _rate((won + drawn / 2) / matches)._replace(text=text)
    if pair.cooperative_matches:
        text = f"{pair.cooperative_wins}/{pair.cooperative_matches}"
        return _rate(pair.cooperative_wins / pair.cooperative_matches)._replace(text=text)
    return None


def _rate(share: float) -> Cell:
    return Cell(share, f"{100 * share:.0f}%", round(SHADES * share))
