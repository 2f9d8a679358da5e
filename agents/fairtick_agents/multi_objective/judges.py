"""Sets up the compiled judge that suits a game."""

import itertools
from collections.abc import Sequence

from fairtick_agents.multi_objective.planner import distance_table
from fairtick_agents.pareto.layout import Vector
from fairtick_agents.pareto.objective_reward import ObjectiveJudge, judge_objectives
from fairtick_agents.pareto.route_reward import RouteJudge, judge_flight
from fairtick_agents.search.pick_ups import locate_pick_up
from fairtick_agents.weights import Weights, shares
from fairtick_games import Game
from fairtick_games.core.layout import MAX_OBJECTIVES
from fairtick_games.core.records import allocate
from fairtick_games.ptsp.flood import spread
from fairtick_games.ptsp.navigation import CELL, Navigation


def load_judges() -> None:
    judge_objectives.load()
    judge_flight.load()
    spread.load()


def _fill(vector: Vector, values: Weights) -> None:
    for index, value in enumerate(values):
        vector.values[index] = value


def objective_judge(game: Game, seat: int, weights: Weights | None) -> ObjectiveJudge:
    """In a game of two, the objectives are the players' scores, and only its own counts."""
    own = range(len(game.objectives)) if game.players == 1 else [seat]
    judge = allocate(ObjectiveJudge)
    judge.entry, judge.seat, judge.objective_count = judge_objectives.address(), seat, len(own)
    _fill(judge.weights, shares(weights if game.players == 1 else None, len(own)))
    _fill(judge.reward, (1.0,) * MAX_OBJECTIVES)
    for index, number in enumerate(own):
        objective, scale = game.objectives[number], judge.scales[index]
        low, high = objective.bounds or (0, 1)
        scale.objective, scale.bounded = number, objective.bounds is not None
        scale.zero, scale.span = (low, high - low) if objective.maximise else (high, low - high)
    return judge


def route_judge(
    navigation: Navigation, route: Sequence[int], leg_weights: Sequence[Weights]
) -> RouteJudge:
    """The judge points into the fields of `navigation`, which must outlive it."""
    rules, table = navigation.rules, distance_table(navigation)
    judge = allocate(RouteJudge)
    judge.entry, judge.objective_count = judge_flight.address(), MAX_OBJECTIVES
    judge.cell, (judge.rows, judge.columns) = CELL, navigation.from_start.shape
    judge.length = max(sum(table[leg] for leg in itertools.pairwise([-1, *route])), CELL)
    pick_ups = list(dict.fromkeys(route))
    judge.stop_count = len(pick_ups)
    for index, pick_up in enumerate(pick_ups):
        stop = judge.stops[index]
        locate_pick_up(stop, rules, pick_up)
        stop.field = navigation.field(pick_up).ctypes.data
        _fill(stop.weights, leg_weights[route.index(pick_up)])
        for other, distance in enumerate(table[pick_up, pick_ups]):
            stop.onward[other] = distance
    return judge
