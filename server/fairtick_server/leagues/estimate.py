"""How long a plan would take."""

from collections.abc import Callable

from sqlalchemy import Engine, func, select

import fairtick_games
from fairtick.protocol import ClockRules, CountedClock
from fairtick.results import Estimate
from fairtick_server.leagues.plan import Plan
from fairtick_server.matches.queries import PLAYED_SEATS
from fairtick_server.playing.spec import LevelSpec
from fairtick_server.storage.tables import attempt_seats, attempts, levels
from fairtick_server.system import IS_LINUX

_START_SECONDS = 1.0 if IS_LINUX else 4.0  # allowed for starting and stopping an agent
_STEPS_PER_ITERATION = 10  # the built-in searches' default depth
_SAMPLE_SECONDS = 0.005


def estimate(database: Engine, plan: Plan, workers: int) -> Estimate:
    """It takes every agent to use its whole budget, and nothing more."""
    usual = _mean_ticks(database, {level.game for level in plan.levels})
    costs = [(level, *_cost(level, plan.conditions.clock)) for level in plan.levels]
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


def _cost(level: LevelSpec, clock: ClockRules | CountedClock) -> tuple[float, float]:
    """The seconds for a match's start, and for each of its ticks."""
    if isinstance(clock, ClockRules):
        return _START_SECONDS + clock.setup_ms / 1000, clock.move_ms / 1000
    from fairtick_games.bench import measure_from

    state = fairtick_games.from_definition(level.definition).start(0)
    steps = level.players * clock.count * (1 if clock.unit == "calls" else _STEPS_PER_ITERATION)
    return 0, 0 if state.over else steps / measure_from(state, _SAMPLE_SECONDS).advances_per_cpu_s


def _mean_ticks(database: Engine, games: set[str]) -> dict[tuple[str, int], float]:
    query = (
        select(levels.c.game, levels.c.level, func.avg(attempts.c.ticks))
        .select_from(PLAYED_SEATS)
        .where(levels.c.game.in_(games), attempt_seats.c.ending == "finished")
        .group_by(levels.c.game, levels.c.level)
    )
    with database.connect() as connection:
        return {(game, level): float(ticks) for game, level, ticks in connection.execute(query)}
