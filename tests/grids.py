"""Grids from results that a test makes up."""

from typing import NamedTuple

import numpy as np

from fairtick_server.rankings.grid import grid_of


class Result(NamedTuple):
    game: str
    level: int
    repeat: int
    agent: str
    won: bool
    score: float
    ticks: int
    forfeited: bool
    late_moves: int
    values: tuple = ()
    weights: tuple = ()


def grids_of(results, games, agents):
    """`games` gives each game's objectives."""
    weights = sorted({each.weights for each in results})
    grids = {}
    for game, objectives in games.items():
        rows = [
            (
                *(agents.index(each.agent), each.level, each.repeat, weights.index(each.weights)),
                *(each.won, each.score, each.ticks, each.forfeited, each.late_moves),
                *each.values[: len(objectives)],
            )
            for each in results
            if each.game == game
        ]
        table = np.array(rows, float).reshape(len(rows), 9 + len(objectives)).T
        grids[game] = grid_of(table, len(agents), objectives, weights)
    return grids
