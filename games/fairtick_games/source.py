"""A game's files, before any level of it is loaded."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fairtick_games.findings import Finding, GameError
from fairtick_games.game import Game


@dataclass(frozen=True)
class GameSource(ABC):
    name: str
    """Its name in the catalogue, or else the stem of its file."""
    path: Path
    levels: tuple[int, ...]

    def load(self, level: int = 0, *, max_ticks: int | None = None) -> Game:
        """With `max_ticks`, a game that has lasted so long is lost."""
        if max_ticks is not None and max_ticks < 1:
            raise GameError(f"max_ticks must be at least 1, not {max_ticks}")
        return self._load(level, max_ticks)

    @abstractmethod
    def summary(self) -> str:
        """How it is played, in a few sentences; empty if its file does not say."""

    @staticmethod
    @abstractmethod
    def recognises(path: Path) -> bool:
        """Whether a file of this name is the main file of such a game."""

    @classmethod
    def levels_among(cls, files: Iterable[Path]) -> dict[Path, tuple[int, ...]]:
        """Each main file among these, with the levels that they hold for it."""
        return {path: (0,) for path in files if cls.recognises(path)}

    @abstractmethod
    def files(self, level: int) -> tuple[Path, ...]:
        """All that this level is read from."""

    @abstractmethod
    def check(self) -> list[Finding]:
        """Every error and trap in the game and its levels."""

    @abstractmethod
    def _load(self, level: int, max_ticks: int | None) -> Game: ...
