"""From a set of results to the standings, the table of each game, and the comparisons."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fairtick.results import Comparison, GameRow, GameTable, Pairing, Standing
from fairtick_server.rankings import statistics, vectors
from fairtick_server.rankings.grid import Floats, Grid, Integers
from fairtick_server.rankings.judging import SoloMethod
from fairtick_server.rankings.pairs import Pairs

_TOO_FEW_PLAYS = (
    "Any rank is possible until every entrant has played each game "
    f"{statistics.MIN_PLAYS_TO_RESAMPLE} times."
)


class Ranking(NamedTuple):
    standings: list[Standing]
    games: list[GameTable]
    comparisons: Sequence[Comparison] = ()
    pairs: Pairs | None = None
    """All of them, of which `comparisons` may be only some."""
    only_neighbours_compared: bool = False
    cross_table: Iterable[Pairing] = ()
    """Made as it is read, since a round robin of a thousand has half a million pairs."""
    caveat: str = ""


def rank(by_game: Mapping[str, Grid], agents: Sequence[str], method: SoloMethod) -> Ranking:
    """`agents` names the grids' columns."""
    if not agents:
        return Ranking([], [])
    grids = list(by_game.values())
    verdict = method.judge(grids, [_every_play(grid) for grid in grids])
    ranks, places, points = verdict.ranks[0], verdict.places[:, 0], verdict.points[:, 0]
    order = np.argsort(ranks, kind="stable")

    pairs = Pairs(grids, agents, order, method)
    tallies = _tallies(grids)
    intervals = statistics.rank_intervals(grids, ranks, method)
    standings = [
        Standing(
            rank=ranks[column],
            agent=agents[column],
            points=points[:, column].sum().item(),
            rank_interval=intervals[column],
            tied_with=tied_with,
            **tallies[column],
        )
        for column, tied_with in zip(order, pairs.ties(), strict=True)
    ]
    tables = [
        GameTable(
            game=game,
            reference_point=_reference_point(grid),
            rows=_game_rows(grid, agents, places[index], points[index]),
        )
        for index, (game, grid) in enumerate(by_game.items())
    ]
    caveat = "" if statistics.can_resample(grids) else _TOO_FEW_PLAYS
    return Ranking(
        standings, tables, pairs.listed(), pairs, pairs.lists_only_neighbours, caveat=caveat
    )


def _every_play(grid: Grid) -> Floats:
    return np.ones((1, len(grid.played)))


def _reference_point(grid: Grid) -> dict[str, float] | None:
    names = [objective.name for objective in grid.objectives]
    return dict(zip(names, vectors.reference_point(grid.objectives), strict=True)) or None


def _vector_figures(grid: Grid) -> list[dict[str, Any]]:
    """For each entrant."""
    if not grid.objectives:
        return [{}] * grid.played.shape[1]
    volumes = vectors.hypervolumes(grid, _every_play(grid))[0]
    points = vectors.competition_points(grid, _every_play(grid))[0]
    return [
        {
            "hypervolume": volumes[column],
            "pareto_points": points[column],
            "front": vectors.front_of(grid, column).tolist(),
        }
        for column in range(len(volumes))
    ]


def _tallies(grids: Sequence[Grid]) -> list[dict[str, Any]]:
    """For each entrant."""
    totals = (
        np.sum([getattr(grid, name).sum(axis=0) for grid in grids], axis=0).astype(int).tolist()
        for name in ("played", "won", "forfeited", "late_moves")
    )
    return [
        {
            "matches": matches,
            "wins": wins,
            "win_rate": wins / matches if matches else None,
            "win_rate_interval": statistics.rate_interval(wins, matches),
            "forfeits": forfeits,
            "late_moves": late_moves,
        }
        for matches, wins, forfeits, late_moves in zip(*totals, strict=True)
    ]


def _game_rows(
    grid: Grid, agents: Sequence[str], places: Integers, points: Floats
) -> list[GameRow]:
    tallies, figures = _tallies([grid]), _vector_figures(grid)
    scores, ticks = grid.score.sum(axis=0), grid.ticks.sum(axis=0)
    intervals = statistics.mean_intervals(grid.score, grid.played)
    rows = []
    for column in np.argsort(places, kind="stable").tolist():
        matches = tallies[column]["matches"]
        rows.append(
            GameRow(
                rank=min(places[column].item(), len(agents)),
                agent=agents[column],
                points=points[column].item(),
                mean_score=scores[column] / matches if matches else None,
                score_interval=intervals[column],
                mean_ticks=ticks[column] / matches if matches else None,
                **tallies[column],
                **figures[column],
            )
        )
    return rows
