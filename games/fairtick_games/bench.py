"""Measures a forward model on the workload that Java GVGAI was measured on."""

import statistics
import time
from dataclasses import dataclass

from fairtick_games.core import bridge
from fairtick_games.core.layout import NEUTRAL, Generator
from fairtick_games.core.records import allocate
from fairtick_games.game import Game
from fairtick_games.state import State

_START_STATES = 7
_IDLE_TICKS = 20
_DEPTH = 10
_SECONDS_PER_STATE = 0.05


@dataclass(frozen=True)
class Speed:
    advances_per_cpu_s: float
    mean_rollout_length: float


def measure(game: Game) -> Speed:
    """The median over seven start states, each after 20 neutral ticks, of `measure_from`."""
    speeds = [measure_from(_after_idling(game, seed)) for seed in range(_START_STATES)]
    return Speed(
        statistics.median(speed.advances_per_cpu_s for speed in speeds),
        statistics.fmean(speed.mean_rollout_length for speed in speeds),
    )


def _after_idling(game: Game, seed: int) -> State:
    """A game that idling would end is measured from its last running state."""
    state = game.start(seed)
    for _ in range(_IDLE_TICKS):
        before = state.copy()
        state.step([game.action_names[NEUTRAL]] * game.players)
        if state.over:
            return before
    return state


def measure_from(state: State, seconds: float = _SECONDS_PER_STATE) -> Speed:
    """Copy the state and play up to ten random actions, again and again. Copying is timed too."""
    if state.over:
        raise ValueError("a finished game cannot be measured")
    game, roll_out = state.game, bridge.roll_out.load()
    generator = allocate(Generator)
    generator.state = state.draw_seed()
    roll_out(game.model, state.snapshot, generator, 1, _DEPTH)
    rollouts, first_step, started = 0, game.steps, time.process_time()
    while (elapsed := time.process_time() - started) < seconds:
        batch = rollouts // 4 + 1
        roll_out(game.model, state.snapshot, generator, batch, _DEPTH)
        rollouts += batch
    advances = game.steps - first_step
    return Speed(advances / elapsed, advances / rollouts)
