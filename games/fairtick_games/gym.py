"""Single-player games as Gymnasium environments. Needs the `gym` extra."""

import os
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from fairtick_games.drawing import draw
from fairtick_games.finder import load
from fairtick_games.findings import GameError
from fairtick_games.game import Game
from fairtick_games.vgdl.game import VgdlGame, VgdlState

ENVIRONMENT_ID = "fairtick/Game-v0"
Grid = NDArray[np.uint8]


class VgdlEnvironment(gymnasium.Env[Grid, int]):
    """Observations are `state.grid()`, actions index `actions`, and the reward is the score gained.

    An episode that the tick limit ends is truncated; any other ending terminates it.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 25}  # noqa: RUF012 (Gymnasium's type)

    def __init__(self, game: VgdlGame, render_mode: str | None = None) -> None:
        self.game, self.render_mode = game, render_mode
        self.actions = game.possible_actions
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        self.observation_space = gymnasium.spaces.Box(0, 1, game.grid_shape, np.uint8)
        self.state: VgdlState = game.start()
        self._score = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Grid, dict[str, Any]]:
        super().reset(seed=seed)
        self.state, self._score = self.game.start(int(self.np_random.integers(1 << 48))), 0
        return self.state.grid(), {}

    def step(self, action: int) -> tuple[Grid, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.actions):
            raise ValueError(f"action {action} is not an index into {self.actions}")
        state, before = self.state, self._score
        state.step(self.actions[action])
        (self._score,) = state.scores
        if not state.over:
            return state.grid(), float(self._score - before), False, False, {}
        (outcome,) = state.outcomes
        truncated = outcome == "loss" and state.tick >= self.game.max_ticks
        details = {"outcome": outcome, "score": self._score}
        return state.grid(), float(self._score - before), not truncated, truncated, details

    def render(self) -> Any:
        return np.array(draw(self.state)) if self.render_mode == "rgb_array" else None


def make(
    game: Game | str | os.PathLike[str],
    level: int = 0,
    *,
    max_ticks: int | None = None,
    render_mode: str | None = None,
) -> gymnasium.Env[Any, int]:
    """The environment of a game, or of what `load` would load. It has no wrappers."""
    if not isinstance(game, Game):
        game = load(game, level, max_ticks=max_ticks)
    if game.players != 1:
        raise GameError(f"{game.name} has {game.players} players; Gymnasium is for one")
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
    assert isinstance(game, VgdlGame)
    return VgdlEnvironment(game, render_mode)


gymnasium.register(ENVIRONMENT_ID, entry_point=f"{__name__}:make")
