"""A game: one level's rules, and the compiled model that plays them."""

import random
import secrets
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

from fairtick_games.core.layout import SEED_MASK, Model
from fairtick_games.shapes import Costume, Look
from fairtick_games.state import State

RULES_VERSION = 1
"""Rises whenever the same definition, seeds and actions could give another game or digest."""


class Objective(NamedTuple):
    name: str
    maximise: bool
    bounds: tuple[float, float] | None = None
    """The least and the most that it can be in a game that is won, where the rules limit it."""


class Game(ABC):
    """Get one from `load` or `from_definition`. Each kind of game is a subclass."""

    action_names: ClassVar[tuple[str, ...]]
    """Every action that this kind of game knows, the neutral one first."""
    state_type: ClassVar[type[State]]
    cell_pixels: ClassVar[int] = 24
    """How large a cell is drawn."""
    pace: ClassVar[int] = 10
    """Ticks a second at which a person can follow it."""
    turn_based: ClassVar[bool] = False
    """Whether nothing moves but the player, so that a person need not be hurried."""
    objectives: tuple[Objective, ...]

    def __init__(self, model: Model, name: str, level: int, legend: tuple[Look, ...]) -> None:
        # Importing Numba takes longer than most commands that play nothing.
        from fairtick_games.core import bridge

        self.model = model
        """For compiled searches; see `fairtick_games.core.model`."""
        self.name, self.level, self.legend = name, level, legend
        self.players, self.max_ticks = model.player_count, model.max_ticks
        self.size = (model.columns, model.rows)

        self._step = bridge.step_snapshot.load()
        self._digest = bridge.digest_snapshot.load()
        self._survey = bridge.survey_snapshot.load()
        self._paint = bridge.paint_grid.load()
        self._codes = {action: code for code, action in enumerate(self.action_names)}
        choices = [model.action_lists[index] for index in range(len(model.action_lists))]
        self._action_lists = [
            tuple(self.action_names[each.codes[index]] for index in range(each.count))
            for each in choices
        ]
        first_snapshot: Any = bridge.first_snapshot.load()
        self._first = bytearray(first_snapshot(model, bytearray(1), 0))
        first_snapshot(model, self._first, len(self._first))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}, level {self.level}>"

    def __reduce__(self) -> tuple[Any, ...]:
        from fairtick_games.engines import from_definition

        extras = {"name": self.name, "level": self.level, "legend": self.legend}
        return from_definition, (self.definition(),), extras

    @property
    def steps(self) -> int:
        """Forward-model steps made so far on any state of this object, by any search."""
        return self.model.steps

    @property
    def cooperative(self) -> bool:
        """Whether it has two players who can only win together."""
        return False

    @property
    def keeps_secrets(self) -> bool:
        """Whether it shows one player something that it hides from the other."""
        return False

    def start(self, seed: int | None = 0) -> State:
        """The first state. `seed` fixes the game's chance, and also that of all later copies.

        With None, the seed is drawn from the system.
        """
        seed = secrets.randbits(48) if seed is None else int(seed)
        copy_seeds = random.Random(f"copies {seed}")
        return self.state_type(self, self._first.copy(), seed & SEED_MASK, copy_seeds)

    @abstractmethod
    def costumes(self) -> list[Costume]:
        """The key to its pictures."""

    @abstractmethod
    def definition(self) -> dict[str, Any]:
        """The rules and the level as JSON data, without a name of any game, type or image."""
