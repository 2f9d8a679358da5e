"""Plots of a leaderboard."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fairtick.results import Leaderboard

_MOST_CELLS_LABELLED = 1000
_MOST_ROWS_NAMED = 160  # more would not fit
_LONGEST_LABEL = 36
_MOST_INCHES = 60


def wins_plot(board: Leaderboard) -> Figure:
    """Each entrant's win rate in each game: a grid, which stays legible for a large field."""
    agents = [row.agent for row in board.standings]
    by_game = [{row.agent: row.win_rate for row in table.rows} for table in board.games]
    rates = 100 * np.array([[game[agent] for game in by_game] for agent in agents], dtype=float)

    figure = new_figure(5 + 0.45 * len(by_game), 2.2 + _height(len(agents)))
    axes = figure.subplots()
    image = axes.imshow(rates, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    games = labels(table.game for table in board.games)
    axes.set_xticks(range(len(games)), games, rotation=45, ha="right", rotation_mode="anchor")
    _name_rows(axes, agents)
    if rates.size <= _MOST_CELLS_LABELLED:
        for (row, column), rate in np.ndenumerate(rates):
            if not np.isnan(rate):
                colour = "white" if rate > 55 else "black"
                axes.text(column, row, f"{rate:.0f}", ha="center", va="center", color=colour)
    figure.colorbar(image, label="Wins (%)")
    return figure


def ranks_plot(board: Leaderboard) -> Figure:
    """Each entrant's rank, with its interval."""
    rows = range(len(board.standings))
    figure = new_figure(6, 1 + _height(len(rows)))
    axes = figure.subplots()
    best, worst = zip(*(row.rank_interval for row in board.standings), strict=True)
    axes.hlines(rows, best, worst, linewidth=5, alpha=0.35, capstyle="round")
    axes.plot([row.rank for row in board.standings], rows, "o")
    _name_rows(axes, [row.agent for row in board.standings])
    axes.set(xlabel="Rank, with 95% interval", xlim=(0.5, len(rows) + 0.5))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(axis="x", alpha=0.3)
    return figure


def ratings_plot(board: Leaderboard) -> Figure:
    """Each rated entrant's rating, with its interval."""
    rated = [row for row in board.standings if row.rating_interval]
    rows = range(len(rated))
    figure = new_figure(6, 1 + _height(len(rows)))
    axes = figure.subplots()
    low, high = np.array([row.rating_interval for row in rated]).T
    axes.hlines(rows, low, high, linewidth=5, alpha=0.35, capstyle="round")
    axes.plot(np.array([row.rating for row in rated]), rows, "o")
    _name_rows(axes, [row.agent for row in rated])
    axes.set(xlabel="Rating, with 95% interval", ylim=(len(rows) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)
    return figure


def _height(rows: int) -> float:
    return 0.35 * rows if rows <= _MOST_ROWS_NAMED else 8


def _name_rows(axes: Axes, agents: Sequence[str]) -> None:
    if len(agents) <= _MOST_ROWS_NAMED:
        axes.set_yticks(range(len(agents)), labels(agents))
    else:
        axes.set_ylabel("Entrants ahead in the standings")


def save(figure: Figure, files: Iterable[Path]) -> None:
    with warnings.catch_warnings():
        # Such a letter of a name is drawn as a box, which the reader can see.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for file in files:
            figure.savefig(file)
            figure.set_layout_engine(None)  # laying it out again would take half of the time


def new_figure(width: float, height: float) -> Figure:
    size = min(width, _MOST_INCHES), min(height, _MOST_INCHES)
    return Figure(figsize=size, dpi=150, layout="constrained")


def labels(names: Iterable[str]) -> list[str]:
    half = _LONGEST_LABEL // 2  # both ends, since variants of an agent differ in the last
    short = (f"{at[:half]}…{at[-half:]}" if len(at) > _LONGEST_LABEL else at for at in names)
    return [name.replace("$", r"\$") for name in short]  # or it would be set as mathematics
