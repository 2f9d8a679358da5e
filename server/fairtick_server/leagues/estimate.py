"""How long a plan would take."""

from collections.abc import Callable
from statistics import fmean

from sqlalchemy import Engine, func, select

import fairtick_games
from fairtick.protocol import ClockRules
from fairtick.results import Estimate
from fairtick_server.leagues.plan import Plan
from fairtick_server.playing.spec import LevelSpec
from fairtick_server.storage.tables import levels, result_seats
from fairtick_server.system import IS_LINUX

_START_SECONDS = 1.0 if IS_LINUX else 4.0  # allowed for starting and stopping an agent
_STEPS_PER_ITERATION = 10  # the built-in searches' default depth
_COUNTED_START_SECONDS = 0.005
_PYTHON_STEP_SECONDS = 5e-6  # what a search in plain Python adds to each step
_SAMPLE_SECONDS = 0.005


def estimate(database: Engine, plan: Plan, workers: int) -> Estimate:
    """It takes every agent to use its whole budget, and nothing more."""
    usual = _mean_ticks(database, {level.game for level in plan.levels})
    costs = [(level, *_cost(level, plan)) for level in plan.levels]
    if isinstance(plan.conditions.clock, ClockRules):  # each seat then has a core
        workers = max(1, workers // plan.levels[0].players)
    rounds = plan.matches / len(plan.levels) / max(1, min(workers, plan.matches))

    def total(ticks: Callable[[LevelSpec], float]) -> float:
        return rounds * sum(start + tick * ticks(level) for level, start, tick in costs)

    return Estimate(
        matches=plan.matches,
        workers=workers,
        seconds=total(lambda at: min(at.max_ticks, usual.get((at.game, at.level), at.max_ticks))),
        longest_seconds=total(lambda at: at.max_ticks),
    )


def _cost(level: LevelSpec, plan: Plan) -> tuple[float, float]:
    """The seconds for a match's start, and for each of its ticks."""
    clock = plan.conditions.clock
    if isinstance(clock, ClockRules):
        return _START_SECONDS + clock.setup_ms / 1000, clock.move_ms / 1000
    from fairtick_games.bench import measure_from

    state = fairtick_games.from_definition(level.definition).start(0)
    steps = level.players * clock.count * (1 if clock.unit == "calls" else _STEPS_PER_ITERATION)
    compiled = 0 if state.over else 1 / measure_from(state, _SAMPLE_SECONDS).advances_per_cpu_s
    in_python = fmean(entrant.kind != "installed" for entrant in plan.entrants)
    return _COUNTED_START_SECONDS, steps * (compiled + in_python * _PYTHON_STEP_SECONDS)


def _mean_ticks(database: Engine, games: set[str]) -> dict[tuple[str, int], float]:
    query = (
        select(levels.c.game, levels.c.level, func.avg(result_seats.c.ticks))
        .join(result_seats, result_seats.c.level_id == levels.c.id)
        .where(levels.c.game.in_(games), result_seats.c.ending == "finished")
        .group_by(levels.c.game, levels.c.level)
    )
    with database.connect() as connection:
        return {(game, level): float(ticks) for game, level, ticks in connection.execute(query)}
