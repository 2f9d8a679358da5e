"""The ways in which a league can be ranked. A new one is a row in `METHODS`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fairtick_server.rankings import head_to_head, vectors
from fairtick_server.rankings.duels import Duels
from fairtick_server.rankings.judging import SoloMethod, by_places, by_points
from fairtick_server.rankings.standings import Ranking


@dataclass(frozen=True)
class DuelMethod:
    explanation: str
    rank: Callable[[Duels, Sequence[str], Mapping[str, bool]], Ranking]


# A league that names none gets the first that suits its games.
METHODS: dict[str, SoloMethod | DuelMethod] = {
    "hypervolume": SoloMethod(
        "Points: hypervolume out of 100 in each game, times the share of its matches that were "
        "completed.",
        by_points(vectors.hypervolume_score),
        weighs_objectives=True,
        hangs_on_best_plays=True,
    ),
    "pareto-points": SoloMethod(
        "Points: the 2013 competition's in each game, times the share of its matches that were "
        "completed.",
        by_points(vectors.competition_score),
        weighs_objectives=True,
    ),
    "gvgai": SoloMethod(
        "Points: 25, 18, 15, 12, 10, 8, 6, 4, 2 and 1 in each game, by wins, then score, then "
        "speed.",
        by_places,
    ),
    "head-to-head": DuelMethod(
        "Points: the percentage that an entrant would win against, or with, the whole field.",
        head_to_head.rank,
    ),
}


def solo_method(name: str) -> SoloMethod:
    method = METHODS[name]
    assert isinstance(method, SoloMethod)
    return method
