"""From a set of results to the standings, the table of each game, and the comparisons."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fairtick.results import Comparison, GameRow, GameTable, SignTest, Standing
from fairtick_server.rankings import gvgai, statistics
from fairtick_server.rankings.grid import Grid, Integers, Result, grids_of


class Ranking(NamedTuple):
    standings: list[Standing]
    games: list[GameTable]
    comparisons: list[Comparison]


def rank(results: Iterable[Result], games: Sequence[str], agents: Sequence[str]) -> Ranking:
    agents = sorted(agents)
    grids = list(grids_of(results, games, agents).values())
    places = np.array([gvgai.game_places(grid, np.ones((1, len(grid.played)))) for grid in grids])
    ranks = gvgai.overall_places(places)[0]
    points = gvgai.points_for(places).sum(axis=0)[0]
    order = np.argsort(ranks, kind="stable")

    comparisons = _comparisons(grids, agents, order)
    tied_with: dict[str, list[str]] = {agent: [] for agent in agents}
    for pair in comparisons:
        if not pair.separated:
            tied_with[pair.first].append(pair.second)
            tied_with[pair.second].append(pair.first)

    intervals = statistics.rank_intervals(grids, ranks)
    standings = [
        Standing(
            rank=ranks[column],
            agent=agents[column],
            points=points[column],
            rank_interval=intervals[column],
            tied_with=tied_with[agents[column]],
            **_tally(grids, column),
        )
        for column in order
    ]
    tables = [
        GameTable(game=game, rows=_game_rows(grid, agents, game_places[0]))
        for game, grid, game_places in zip(games, grids, places, strict=True)
    ]
    return Ranking(standings, tables, comparisons)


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


def _game_rows(grid: Grid, agents: Sequence[str], places: Integers) -> list[GameRow]:
    rows = []
    points = gvgai.points_for(places)
    for column in np.argsort(places, kind="stable"):
        played = grid.played[:, column] == 1
        scores, ticks = grid.score[played, column], grid.ticks[played, column]
        rows.append(
            GameRow(
                rank=min(places[column], len(agents)),
                agent=agents[column],
                points=points[column],
                mean_score=scores.mean() if played.any() else None,
                score_interval=statistics.mean_interval(scores),
                mean_ticks=ticks.mean() if played.any() else None,
                **_tally([grid], column),
            )
        )
    return rows


def _comparisons(grids: Sequence[Grid], agents: Sequence[str], order: Integers) -> list[Comparison]:
    higher, lower = (order[side] for side in np.triu_indices(len(order), 1))
    shared, only_won, better = statistics.paired_counts(grids)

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
