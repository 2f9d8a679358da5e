"""The tables that games of several objectives add to a report."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairtick_server.rankings.dominance import Dominance
from fairtick_server.rankings.grid import Floats, Grid, Weights
from fairtick_server.rankings.statistics import standard_error
from fairtick_server.reports.tables import Table, numbers


class Cell(NamedTuple):
    """One entrant's games of one game with one vector of weights."""

    game: str
    agent: str
    weights: Weights
    played: int
    completed: Floats
    """By game and objective."""


def cells_of(grids: dict[str, Grid], agents: list[str]) -> Iterator[Cell]:
    for game, grid in grids.items():
        by_weights = {weights: grid.plays_with(weights) for weights in sorted(set(grid.weights))}
        for column, agent in enumerate(agents):
            for weights, plays in by_weights.items():
                completed = grid.values[plays & (grid.won[:, column] == 1), column]
                yield Cell(game, agent, weights, int(grid.played[plays, column].sum()), completed)


def means_with_errors(results: Floats) -> str:
    """Like `1654 (7) / 131 (2)`, for results by game and objective."""
    if len(results) < 2:
        return " / ".join(f"{value:g}" for value in results.ravel())
    pairs = zip(results.mean(axis=0), standard_error(results), strict=True)
    return " / ".join(f"{mean:.{int(mean < 100)}f} ({e:.{int(mean < 100)}f})" for mean, e in pairs)


def objectives_table(grids: dict[str, Grid], agents: list[str]) -> Table:
    rows = [
        [
            cell.game,
            cell.agent,
            numbers(cell.weights),
            f"{len(cell.completed)}/{cell.played}",
            means_with_errors(cell.completed),
        ]
        for cell in cells_of(grids, agents)
    ]
    orders = {" / ".join(each.name for each in grid.objectives) for grid in grids.values()}
    note = f"Of completed games, with standard errors: {', or '.join(sorted(orders))}."
    headers = ["Game", "Agent", "Weights", "Completed", "Means"]
    return Table("Objectives", headers, rows, (0, 1, 2), note)


def dominance_table(pairs: Iterable[Dominance]) -> Table:
    rows = [[*pair[:2], numbers(pair.weights), *map(str, pair[3:])] for pair in pairs]
    headers = ["First", "Second", "Weights", "Dominates", "Undecided", "Dominated"]
    note = (
        "Numbers of games. Dominance needs every objective to differ by a two-sided "
        "Mann-Whitney U test at 5%, and the means to agree. A failed game is the worst result."
    )
    return Table("Dominance", headers, rows, (0, 1, 2), note)
