"""Single-player games as Gymnasium environments. Needs the `gym` extra."""

import operator
import os
from abc import abstractmethod
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from fairtick_games.drawing import draw
from fairtick_games.finder import load
from fairtick_games.findings import GameError
from fairtick_games.game import Game
from fairtick_games.ptsp.engine.layout import FATAL_DAMAGE, TANK
from fairtick_games.ptsp.game import PtspGame
from fairtick_games.treasure.game import TreasureGame
from fairtick_games.vgdl.game import VgdlGame

ENVIRONMENT_ID = "fairtick/Game-v0"
VECTOR_ENVIRONMENT_ID = "fairtick/MultiObjectiveGame-v0"
Observation = NDArray[Any]


class Environment(gymnasium.Env[Observation, int]):
    """Actions index `actions`.

    An episode that the tick limit ends is truncated; any other ending terminates it.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 25}  # noqa: RUF012 (Gymnasium's type)

    def __init__(self, game: Game, actions: tuple[str, ...], render_mode: str | None) -> None:
        self.game, self.actions, self.render_mode = game, actions, render_mode
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        self._names = dict(enumerate(actions))
        self.state: Any = game.start()
        self._earned = self.earnings()

    @abstractmethod
    def observe(self) -> Observation: ...

    @abstractmethod
    def earnings(self) -> Any:
        """The sum of the episode's rewards."""

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.state = self.game.start(int(self.np_random.integers(1 << 48)))
        self._earned = self.earnings()
        return self.observe(), {}

    def step(self, action: int) -> tuple[Observation, Any, bool, bool, dict[str, Any]]:
        try:
            name = self._names[operator.index(action)]
        except (TypeError, KeyError):
            raise ValueError(f"action {action!r} is not an index into {self.actions}") from None
        state, before = self.state, self._earned
        state.step(name)
        self._earned = self.earnings()
        if not state.over:
            return self.observe(), self._earned - before, False, False, {}
        (outcome,) = state.outcomes
        truncated = outcome == "loss" and state.tick >= self.game.max_ticks
        details = {"outcome": outcome, "score": state.scores[0]}
        return self.observe(), self._earned - before, not truncated, truncated, details

    def render(self) -> Any:
        return np.array(draw(self.state)) if self.render_mode == "rgb_array" else None


class VgdlEnvironment(Environment):
    """Observations are `state.grid()`, and the reward is the score gained."""

    def __init__(self, game: VgdlGame, render_mode: str | None = None) -> None:
        super().__init__(game, game.possible_actions, render_mode)
        self.observation_space = Box(0, 1, game.grid_shape, np.uint8)

    def observe(self) -> Observation:
        return self.state.grid()  # type: ignore[no-any-return]

    def earnings(self) -> float:
        return float(self.state.scores[0])


class VectorEnvironment(Environment):
    """As in MO-Gymnasium, a reward is a vector in `reward_space`, of which more is better.

    It is the change in each of the game's objectives, negated for those that are minimised.
    """

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        self._signs = np.array([1 if each.maximise else -1 for each in game.objectives], np.float32)
        super().__init__(game, game.start().actions, render_mode)
        spans = np.array([np.ptp(each.bounds or (0, np.inf)) for each in game.objectives])
        self.reward_space = Box(-spans.astype(np.float32), spans.astype(np.float32))
        self.reward_dim = len(spans)

    def earnings(self) -> NDArray[np.float32]:
        return self._signs * np.array(self.state.objectives, np.float32)


class TreasureEnvironment(VectorEnvironment):
    """Observations are the submarine's row and column."""

    def __init__(self, game: TreasureGame, render_mode: str | None = None) -> None:
        super().__init__(game, render_mode)
        self.observation_space = Box(0, max(game.size), (2,), np.int32)

    def observe(self) -> Observation:
        player = self.state.status.players[0]
        return np.array([player.y, player.x], np.int32)


class PtspEnvironment(VectorEnvironment):
    """Observations are the ship's `fields`, then a 1 for each of `pick_ups` that is collected."""

    def __init__(self, game: PtspGame, render_mode: str | None = None) -> None:
        super().__init__(game, render_mode)
        self._rules = rules = game.rules
        ranges = {
            "x": (-3, rules.width + 3),
            "y": (-3, rules.height + 3),
            **dict.fromkeys(("vx", "vy"), (-2.5, 2.5)),
            **dict.fromkeys(("dx", "dy"), (-1, 1)),
            "fuel": (0, TANK),
            "damage": (0, FATAL_DAMAGE + 30),
            "ticks_left": (0, rules.ticks_per_waypoint),
            "invulnerable": (0, 50),
        }
        self.fields = tuple(ranges)
        low, high = np.array([*ranges.values(), *[(0, 1)] * len(rules.pick_ups)], np.float32).T
        self.observation_space = Box(low, high)

    def observe(self) -> Observation:
        ship, rules = self.state.ship, self._rules
        collected = ship.waypoints | ship.canisters << len(rules.waypoints)
        flags = [collected >> index & 1 for index in range(len(rules.pick_ups))]
        return np.array([getattr(ship, field) for field in self.fields] + flags, np.float32)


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
    elif level not in (0, game.level) or max_ticks not in (None, game.max_ticks):
        raise GameError("a loaded game has its level and max_ticks already; give them to `load`")
    if game.players != 1:
        raise GameError(f"{game.name} has {game.players} players; Gymnasium is for one")
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
    if isinstance(game, PtspGame):
        return PtspEnvironment(game, render_mode)
    if isinstance(game, TreasureGame):
        return TreasureEnvironment(game, render_mode)
    assert isinstance(game, VgdlGame)
    return VgdlEnvironment(game, render_mode)


gymnasium.register(ENVIRONMENT_ID, entry_point=f"{__name__}:make")
# Gymnasium's own checker knows only scalar rewards.
gymnasium.register(VECTOR_ENVIRONMENT_ID, entry_point=f"{__name__}:make", disable_env_checker=True)
