"""From a set of results to the standings, the table of each game, and the comparisons."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fairtick.results import Comparison, GameRow, GameTable, RankingName, SignTest, Standing
from fairtick_server.rankings import methods, statistics, vectors
from fairtick_server.rankings.grid import Floats, Grid, Integers


class Ranking(NamedTuple):
    standings: list[Standing]
    games: list[GameTable]
    comparisons: list[Comparison]


def rank(by_game: Mapping[str, Grid], agents: Sequence[str], ranking: RankingName) -> Ranking:
    """`agents` names the grids' columns."""
    grids = list(by_game.values())
    verdict = methods.judge(ranking, grids, [_every_play(grid) for grid in grids])
    ranks, places, points = verdict.ranks[0], verdict.places[:, 0], verdict.points[:, 0]
    order = np.argsort(ranks, kind="stable")

    comparisons = _comparisons(grids, agents, order, ranking)
    tied_with: dict[str, list[str]] = {agent: [] for agent in agents}
    for pair in comparisons:
        if not pair.separated:
            tied_with[pair.first].append(pair.second)
            tied_with[pair.second].append(pair.first)

    intervals = statistics.rank_intervals(grids, ranks, ranking)
    standings = [
        Standing(
            rank=ranks[column],
            agent=agents[column],
            points=points[:, column].sum().item(),
            rank_interval=intervals[column],
            tied_with=tied_with[agents[column]],
            **_tally(grids, column),
        )
        for column in order
    ]
    tables = [
        GameTable(
            game=game,
            reference_point=_reference_point(grid),
            rows=_game_rows(grid, agents, places[index], points[index]),
        )
        for index, (game, grid) in enumerate(by_game.items())
    ]
    return Ranking(standings, tables, comparisons)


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


def _tally(grids: Sequence[Grid], column: int) -> dict[str, Any]:
    matches, wins, forfeits, late_moves = (
        int(sum(getattr(grid, name)[:, column].sum() for grid in grids))
        for name in ("played", "won", "forfeited", "late_moves")
    )
    return {
        "matches": matches,
        "wins": wins,
        "win_rate": wins / matches if matches else None,
        "win_rate_interval": statistics.rate_interval(wins, matches),
        "forfeits": forfeits,
        "late_moves": late_moves,
    }


def _game_rows(
    grid: Grid, agents: Sequence[str], places: Integers, points: Floats
) -> list[GameRow]:
    rows, figures = [], _vector_figures(grid)
    for column in np.argsort(places, kind="stable"):
        played = grid.played[:, column] == 1
        scores, ticks = grid.score[played, column], grid.ticks[played, column]
        rows.append(
            GameRow(
                rank=min(places[column], len(agents)),
                agent=agents[column],
                points=points[column].item(),
                mean_score=scores.mean() if played.any() else None,
                score_interval=statistics.mean_interval(scores),
                mean_ticks=ticks.mean() if played.any() else None,
                **_tally([grid], column),
                **figures[column],
            )
        )
    return rows


def _comparisons(
    grids: Sequence[Grid], agents: Sequence[str], order: Integers, ranking: RankingName
) -> list[Comparison]:
    higher, lower = (order[side] for side in np.triu_indices(len(order), 1))
    shared, only_won, better = statistics.paired_counts(grids, ranking)

    def tests(counts: Integers) -> list[SignTest]:
        first, second = counts[higher, lower], counts[lower, higher]
        return [
            SignTest(first=ahead, second=behind, p_value=p_value)
            for ahead, behind, p_value in zip(
                first, second, statistics.sign_tests(first, second), strict=True
            )
        ]

    return [
        Comparison(
            first=agents[first],
            second=agents[second],
            plays=shared[first, second],
            wins=wins,
            results=results,
            separated=results.p_value < statistics.ALPHA and results.first > results.second,
        )
        for first, second, wins, results in zip(
            higher, lower, tests(only_won), tests(better), strict=True
        )
    ]
