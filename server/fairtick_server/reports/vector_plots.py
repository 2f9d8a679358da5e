"""The plots that games of several objectives add to a report."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fairtick.replay import Replay
from fairtick_games.drawing import draw
from fairtick_server.rankings import vectors
from fairtick_server.rankings.grid import Grid
from fairtick_server.reports.plots import labels, new_figure

MOST_ENTRANTS_SHOWN = 10  # there are no more colours that can be told apart
_MAPS_PER_ROW = 4
_MARKERS = "osD^vP*X<>"


def pareto_plot(grids: dict[str, Grid], agents: list[str], shown: Sequence[str]) -> Figure:
    """Each game's completed results, for each pair of objectives. Fronts are drawn solid."""
    widest = max(math.comb(len(grid.objectives), 2) for grid in grids.values())
    figure = new_figure(2 + 3.2 * widest, 0.5 + 2.8 * len(grids))
    rows = figure.subplots(len(grids), widest, squeeze=False)
    for row, title, grid in zip(rows, labels(grids), grids.values(), strict=True):
        pairs = list(combinations(range(len(grid.objectives)), 2))
        for axes in row[len(pairs) :]:
            axes.set_visible(False)
        for axes, (x, y) in zip(row, pairs, strict=False):
            axes.set(title=title, xlabel=grid.objectives[x].name, ylabel=grid.objectives[y].name)
            for index, column in enumerate(map(agents.index, shown)):
                style = {"color": f"C{index}", "marker": _MARKERS[index], "linestyle": ""}
                results = np.unique(grid.values[grid.won[:, column] == 1, column], axis=0)
                axes.plot(*results[:, [x, y]].T, **style, markersize=4, alpha=0.25)
                axes.plot(*vectors.front_of(grid, column)[:, [x, y]].T, **style, markersize=5)
    _add_legend(figure, shown, _MARKERS)
    return figure


def trajectories_plot(replays: dict[str, list[Replay]], shown: Sequence[str]) -> Figure:
    """The path of each replay, over its game's first state."""
    columns = min(len(replays), _MAPS_PER_ROW)
    rows = math.ceil(len(replays) / columns)
    figure = new_figure(2 + 4 * columns, 4.2 * rows)
    for place, (title, matches) in enumerate(zip(labels(replays), replays.values(), strict=True)):
        axes = figure.add_subplot(rows, columns, place + 1, title=title, xticks=[], yticks=[])
        first = next(matches[0].states())
        width, height = first.game.size
        axes.imshow(draw(first), extent=(-0.5, width - 0.5, height - 0.5, -0.5))
        for replay in matches:
            players = (state.status.players[0] for state in replay.states())
            path = np.array([(player.x, player.y) for player in players])
            axes.plot(*path.T, color=f"C{shown.index(replay.seats[0].agent)}", linewidth=1.5)
    _add_legend(figure, shown, "_" * len(shown))
    return figure


def _add_legend(figure: Figure, agents: Sequence[str], markers: str) -> None:
    handles = [Line2D([], [], color=f"C{at}", marker=markers[at]) for at in range(len(agents))]
    figure.legend(handles, labels(agents), loc="outside right upper")
