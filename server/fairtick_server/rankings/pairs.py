"""Every pair of entrants compared. It is all arrays: a thousand entrants make 499,500 pairs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fairtick.results import Comparison
from fairtick_server.rankings import statistics
from fairtick_server.rankings.grid import Grid, Integers
from fairtick_server.rankings.judging import SoloMethod

MOST_ENTRANTS_FOR_ALL_PAIRS = 200
_PAIRS_AT_ONCE = 1000


class Pairs:
    """Entrants are numbered from the best, and pairs run as `np.triu_indices` has them."""

    def __init__(
        self, grids: Sequence[Grid], agents: Sequence[str], order: Integers, method: SoloMethod
    ) -> None:
        """`agents` names the grids' columns, and `order` lists those from the best."""
        self.agents = [agents[column] for column in order]
        higher, lower = (order[side] for side in self._sides())
        shared, only_won, better = statistics.paired_counts(grids, method)
        both_ways = [each for wins in (only_won, better) for each in (wins, wins.T)]
        self._counts = np.array([each[higher, lower] for each in (shared, *both_ways)], np.int32)
        _, *wins, ahead, behind = self._counts
        self._p_values = np.array(
            [statistics.sign_tests(*wins), statistics.sign_tests(ahead, behind)]
        )
        self._separated = (self._p_values[1] < statistics.ALPHA) & (ahead > behind)

    @property
    def size(self) -> int:
        """In bytes."""
        return int(self._counts.nbytes + self._p_values.nbytes + self._separated.nbytes)

    def records(self) -> Iterator[dict[str, Any]]:
        """Every `Comparison` as plain data, which is several times as quick to make."""
        return self._records(np.arange(len(self._separated)))

    @property
    def lists_only_neighbours(self) -> bool:
        return len(self.agents) > MOST_ENTRANTS_FOR_ALL_PAIRS

    def listed(self) -> list[Comparison]:
        """What a leaderboard holds: all pairs or, in a large field, each entrant and the next."""
        if not self.lists_only_neighbours:
            return self._comparisons(np.arange(len(self._separated)))
        higher, lower = self._sides()
        return self._comparisons(np.flatnonzero(lower == higher + 1))

    def of(self, agent: str) -> list[Comparison]:
        higher, lower = self._sides()
        place = self.agents.index(agent)
        return self._comparisons(np.flatnonzero((higher == place) | (lower == place)))

    def ties(self) -> list[list[str]]:
        """For each entrant, those that it is not separated from."""
        tied = np.zeros((len(self.agents),) * 2, bool)
        tied[self._sides()] = ~self._separated
        names = np.array(self.agents, object)
        return [names[row].tolist() for row in tied | tied.T]

    def _sides(self) -> tuple[Integers, Integers]:
        return np.triu_indices(len(self.agents), 1)

    def _comparisons(self, indices: Integers) -> list[Comparison]:
        return list(map(Comparison.model_validate, self._records(indices)))

    def _records(self, indices: Integers) -> Iterator[dict[str, Any]]:
        columns = (*self._sides(), *self._counts, *self._p_values, self._separated)
        for batch in np.array_split(indices, len(indices) // _PAIRS_AT_ONCE + 1):
            for row in zip(*(column[batch].tolist() for column in columns), strict=True):
                higher, lower, plays, won, lost, ahead, behind, of_wins, of_results, apart = row
                yield {
                    "first": self.agents[higher],
                    "second": self.agents[lower],
                    "plays": plays,
                    "wins": {"first": won, "second": lost, "p_value": of_wins},
                    "results": {"first": ahead, "second": behind, "p_value": of_results},
                    "separated": apart,
                }
