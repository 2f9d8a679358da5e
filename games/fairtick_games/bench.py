"""Measures a forward model on the workload that its Java original was measured on."""

import statistics
import time
from collections.abc import Iterable
from dataclasses import dataclass

from fairtick_games.core import bridge
from fairtick_games.core.layout import NEUTRAL, Generator
from fairtick_games.core.records import allocate
from fairtick_games.game import Game
from fairtick_games.ptsp.engine.workload import fly_at_random
from fairtick_games.ptsp.game import PtspGame
from fairtick_games.state import State

_START_STATES = 7
_IDLE_TICKS = 20
_DEPTH = 10
_SECONDS_PER_STATE = 0.05
_FLIGHT_DEPTH = 8
_TICKS_BETWEEN_STARTS = 100


@dataclass(frozen=True)
class Speed:
    advances_per_cpu_s: float
    mean_rollout_length: float


def measure(game: Game) -> Speed:
    """The median over seven start states, each after 20 neutral ticks, of `measure_from`.

    A map is measured by `measure_along`, on a flight through its waypoints.
    """
    if isinstance(game, PtspGame):
        from fairtick_games.ptsp.witness import find_flight

        return measure_along(game, find_flight(game))
    speeds = [measure_from(after_idling(game, seed)) for seed in range(_START_STATES)]
    return Speed(
        statistics.median(speed.advances_per_cpu_s for speed in speeds),
        statistics.fmean(speed.mean_rollout_length for speed in speeds),
    )


def measure_along(game: Game, actions: Iterable[str | int]) -> Speed:
    """`measure_from` every hundredth state of a game, as if each made equally many advances."""
    state, speeds = game.start(), []
    for action in actions:
        if state.tick % _TICKS_BETWEEN_STARTS == 0:
            speeds.append(measure_from(state))
        state.step(action)
    return Speed(
        statistics.harmonic_mean([speed.advances_per_cpu_s for speed in speeds]),
        statistics.fmean(speed.mean_rollout_length for speed in speeds),
    )


def after_idling(game: Game, seed: int) -> State:
    """A game that idling would end is measured from its last running state."""
    state = game.start(seed)
    for _ in range(_IDLE_TICKS):
        before = state.copy()
        state.step([game.action_names[NEUTRAL]] * game.players)
        if state.over:
            return before
    return state


def measure_from(state: State, seconds: float = _SECONDS_PER_STATE) -> Speed:
    """Copy the state and play up to ten random actions, again and again. Copying is timed too.

    On a map it is up to eight actions, each held for 15 ticks.
    """
    if state.over:
        raise ValueError("a finished game cannot be measured")
    game, is_map = state.game, isinstance(state.game, PtspGame)
    workload, depth = (fly_at_random, _FLIGHT_DEPTH) if is_map else (bridge.roll_out, _DEPTH)
    roll_out = workload.load()
    generator = allocate(Generator)
    generator.state = state.draw_seed()
    roll_out(game.model, state.snapshot, generator, 1, depth)
    # This thread's time, since a server estimates leagues beside its other work.
    rollouts, first_step, started = 0, game.steps, time.thread_time()
    while (elapsed := time.thread_time() - started) <= seconds or not rollouts:
        batch = rollouts // 4 + 1
        roll_out(game.model, state.snapshot, generator, batch, depth)
        rollouts += batch
    advances = game.steps - first_step
    return Speed(advances / elapsed, advances / rollouts)
