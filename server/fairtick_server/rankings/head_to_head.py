"""From two-player results to the standings, the table of each game, and the cross table."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import scipy

from fairtick.results import GameRow, GameTable, Interval, Pairing, Record, Standing
from fairtick_server.rankings import bradley_terry, gvgai, statistics
from fairtick_server.rankings.dependence import design_effects
from fairtick_server.rankings.duels import Duels, Estimates, Flags
from fairtick_server.rankings.grid import Floats, Integers
from fairtick_server.rankings.standings import Ranking

MEAN_RATING = 1500
RATING_PER_LOGIT = 400 / math.log(10)  # Elo's scale

_SHARES = (1, 0.5, 0)  # of a match that is won, drawn and lost


class _Assessment(NamedTuple):
    points: Estimates
    ranks: Integers
    tallies: list[dict[str, Any]]
    """For each entrant, what its standing and its row of a game have in common."""

    @property
    def order(self) -> Integers:
        return np.argsort(self.ranks, kind="stable")


def rank(duels: Duels, agents: Sequence[str], games: Mapping[str, bool]) -> Ranking:
    """`agents` and `games` are in the order of their numbers; a game is True if cooperative."""
    if not agents:
        return Ranking([], [])
    overall = _assess(duels, agents, cooperative_part=sum(games.values()) / len(games))
    order, ahead = overall.order, _surely_ahead(overall.points)
    tied = ~(ahead | ahead.T | np.eye(len(agents), dtype=bool))
    best, worst = 1 + ahead.sum(axis=0), len(agents) - ahead.sum(axis=1)
    names = [agents[entrant] for entrant in order]
    standings = [
        Standing(
            **overall.tallies[entrant],
            rank_interval=(best[entrant], worst[entrant]),
            tied_with=list(compress(names, tied[entrant, order].tolist())),
        )
        for entrant in order
    ]
    edges = np.searchsorted(duels.game[:, 0], range(len(games) + 1))
    tables = [
        _game_table(duels.where(slice(*edges[number : number + 2])), agents, game, cooperative)
        for number, (game, cooperative) in enumerate(games.items())
    ]
    return Ranking(standings, tables, cross_table=_cross_table(duels, names, np.argsort(order)))


def _assess(duels: Duels, agents: Sequence[str], cooperative_part: float) -> _Assessment:
    fit, cooperation = bradley_terry.fit(duels), _cooperation(duels)
    points = _blend([fit.shares, cooperation], [1 - cooperative_part, cooperative_part])
    ratings = Estimates(*(MEAN_RATING + RATING_PER_LOGIT * each for each in fit.strengths))
    win_rates = _win_rates(duels, duels.counted.astype(float))
    counts: dict[str, Flags | Floats] = {
        "matches": duels.counted,
        "wins": duels.won & duels.counted,
        "forfeits": duels.forfeited,
        "late_moves": duels.late_moves * duels.counted,
    }
    totals = {name: duels.total(values).astype(int).tolist() for name, values in counts.items()}
    records = [duels.total(flags).astype(int).tolist() for flags in _results(duels)]
    # Rounded, so that the precision of the fit cannot break a tie.
    percentages = (100 * points.value).round(6)
    ranks = gvgai.places([np.nan_to_num(percentages, nan=-1), -np.array(totals["forfeits"])])
    tallies = [
        {
            "rank": ranks[entrant],
            "agent": agent,
            "points": np.nan_to_num(percentages[entrant]).item(),
            "record": _record(*(counts[entrant] for counts in records)),
            **{name: values[entrant] for name, values in totals.items()},
            **_figure("win_rate", win_rates, entrant),
            **_figure("rating", ratings, entrant),
            **_figure("cooperation", cooperation, entrant),
        }
        for entrant, agent in enumerate(agents)
    ]
    return _Assessment(points, ranks, tallies)


def _cooperation(duels: Duels) -> Estimates:
    """Every partner weighs the same, however many matches count with it."""
    duels = duels.where(duels.cooperative[:, 0])
    _, pair_of = np.unique(duels.entrant * duels.field + duels.rival, return_inverse=True)
    with_partner = np.bincount(pair_of.ravel(), duels.counted.ravel())[pair_of]
    return _win_rates(duels, duels.counted / np.maximum(with_partner, 1))


def _win_rates(duels: Duels, weights: Floats) -> Estimates:
    """With Clopper and Pearson's interval for as many independent matches as these are worth."""
    wins, total = duels.total(weights * duels.won), duels.total(weights)
    smoothed = ((wins + 0.5) / (total + 1))[duels.entrant]
    counted = weights > 0
    effects = design_effects(
        duels, counted * (duels.won - smoothed), counted * smoothed * (1 - smoothed)
    )
    figures = np.full((3, duels.field), np.nan)
    squares = duels.total(weights**2)
    for entrant in np.flatnonzero(total):
        rate = round(wins[entrant] / total[entrant], 12)
        worth = total[entrant] ** 2 / squares[entrant] / effects[entrant]
        figures[:, entrant] = (rate, *(statistics.rate_interval(rate * worth, worth) or (0, 1)))
    return Estimates(*figures)


def _blend(parts: Sequence[Estimates], weights: Sequence[float]) -> Estimates:
    """The weighted mean of those that an entrant has. Their errors are independent."""
    values, lows, highs = np.moveaxis(np.array(parts), 1, 0)
    shares = np.where(np.isnan(values), np.nan, np.array(weights)[:, None])
    total = np.nansum(shares, axis=0)
    shares /= np.where(total > 0, total, np.nan)
    mean = np.where(total > 0, np.nansum(shares * values, axis=0), np.nan)
    below, above = (
        np.sqrt(np.nansum((shares * (ends - values)) ** 2, axis=0)) for ends in (lows, highs)
    )
    return Estimates(mean, mean - below, mean + above)


def _surely_ahead(points: Estimates) -> Flags:
    """Whether i is ahead of j by more than chance, with Bonferroni's allowance for its rivals."""
    rivals = max(1, len(points.value) - 1)
    tail = statistics.ALPHA / 2
    widening = scipy.special.ndtri(tail / rivals) / scipy.special.ndtri(tail)
    fall, rise = (points.value - points.low)[:, None], points.high - points.value
    # One entrant's luck is taken from its rivals, so their errors are opposed.
    margin = np.sqrt(fall**2 + rise**2 + 2 * fall * rise / rivals)
    return np.asarray(points.value[:, None] - points.value > widening * margin)


def _game_table(duels: Duels, agents: Sequence[str], game: str, cooperative: bool) -> GameTable:
    assessment = _assess(duels, agents, cooperative_part=float(cooperative))
    matches, scores, ticks = (
        duels.total(duels.counted * values) for values in (1.0, duels.score, duels.ticks)
    )
    intervals = _score_intervals(duels)
    rows = [
        GameRow(
            **assessment.tallies[entrant],
            mean_score=scores[entrant] / matches[entrant] if matches[entrant] else None,
            score_interval=intervals[entrant],
            mean_ticks=ticks[entrant] / matches[entrant] if matches[entrant] else None,
        )
        for entrant in assessment.order
    ]
    first, second = duels.won.sum(axis=0)
    return GameTable(game=game, cooperative=cooperative, wins_by_seat=(first, second), rows=rows)


def _score_intervals(duels: Duels) -> list[Interval | None]:
    """From an entrant's mean in each play, since the matches of a play share their chance."""
    plays, play_of = np.unique(duels.play, return_inverse=True)
    cells, shape = (play_of * duels.field + duels.entrant).ravel(), (len(plays), duels.field)
    matches, scores = (
        np.bincount(cells, (duels.counted * each).ravel(), math.prod(shape)).reshape(shape)
        for each in (1.0, duels.score)
    )
    return statistics.mean_intervals(scores / np.maximum(matches, 1), np.minimum(matches, 1.0))


def _cross_table(duels: Duels, names: Sequence[str], places: Integers) -> Iterator[Pairing]:
    """`names` is in the order of the standings, and `places` has each entrant's index in it."""
    own, rival = places[duels.entrant], places[duels.rival]
    first = own < rival
    pairs, pair_of = np.unique((own * duels.field + rival)[first], return_inverse=True)
    together = duels.cooperative & ~duels.forfeited.any(axis=1, keepdims=True)
    counts = (
        np.bincount(pair_of, flags[first]).astype(int).tolist()
        for flags in (together, together & duels.won, *_results(duels))
    )
    return (
        Pairing(
            first=names[pair // duels.field],
            second=names[pair % duels.field],
            record=_record(*record),
            cooperative_matches=matches,
            cooperative_wins=wins,
        )
        for pair, matches, wins, *record in zip(pairs.tolist(), *counts, strict=True)
    )


def _results(duels: Duels) -> list[Flags]:
    """The seats that won, drew and lost a contested match."""
    contested, share = duels.contested[:, None], duels.share
    return [contested & (share == each) for each in _SHARES]


def _record(won: int, drawn: int, lost: int) -> Record:
    return Record(won=won, drawn=drawn, lost=lost)


def _figure(name: str, estimates: Estimates, entrant: int) -> dict[str, Any]:
    value, low, high = (each[entrant].item() for each in estimates)
    known = not math.isnan(value)
    return {name: value if known else None, f"{name}_interval": (low, high) if known else None}
