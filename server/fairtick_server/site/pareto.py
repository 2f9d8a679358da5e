"""Lays out entrants' fronts as scatter plots, one for each pair of a game's objectives."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from fairtick.results import GameTable

MOST_ENTRANTS = 8


class Axis(NamedTuple):
    name: str
    maximised: bool
    ticks: list[float]

    def place(self, value: float) -> float:
        """From 0 to 1."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Plot(NamedTuple):
    across: Axis
    up: Axis
    fronts: list[list[tuple[float, float]]]
    """For each entrant, from left to right."""


def plots_of(table: GameTable, agents: Sequence[str]) -> list[Plot]:
    """None if none of `agents` has completed the game."""
    by_agent = {row.agent: row.front or [] for row in table.rows}
    fronts = [by_agent.get(agent, []) for agent in agents]
    columns = list(zip(*itertools.chain(*fronts), strict=True))
    if not columns or not table.reference_point:
        return []
    # The reference point is the worst that the rules allow, which tells which way is better.
    axes = [
        Axis(name, worst < max(values), _ticks(min(values), max(values)))
        for (name, worst), values in zip(table.reference_point.items(), columns, strict=True)
    ]
    return [
        Plot(axes[x], axes[y], [sorted((at[x], at[y]) for at in front) for front in fronts])
        for x, y in itertools.combinations(range(len(axes)), 2)
    ]


def _ticks(low: float, high: float) -> list[float]:
    """Up to six round numbers that span the values."""
    least = (high - low) / 4 or max(abs(high) / 10, 1)
    power = 10 ** math.floor(math.log10(least))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
    first = math.floor(low / step)
    return [at * step for at in range(first, max(math.ceil(high / step), first + 1) + 1)]
