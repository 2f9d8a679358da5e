"""A game's files, before any level of it is loaded."""

import functools
import logging
import operator
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fairtick_games.findings import Finding, GameError
from fairtick_games.game import Game
from fairtick_games.gvgai_corpus import COLLECTION

_MAX_WARNINGS_SHOWN = 3


@dataclass(frozen=True)
class GameSource(ABC):
    name: str
    """Its name in the catalogue, or else the stem of its file."""
    path: Path
    levels: tuple[int, ...]

    def load(self, level: int = 0, *, max_ticks: int | None = None) -> Game:
        """With `max_ticks`, a game that has lasted so long is lost. Traps are logged."""
        level = _whole_number("level", level, 0)
        max_ticks = None if max_ticks is None else _whole_number("max_ticks", max_ticks, 1)
        found: list[Finding] = []
        game = self._load(level, max_ticks, found)
        # The corpus is the standard as it stands, so nobody is to mend its traps.
        if not self.name.startswith(f"{COLLECTION}/"):
            for file in dict.fromkeys(each.file for each in found):
                _warn_once(*dict.fromkeys(each for each in found if each.file == file))
        return game

    def looks_like_a_game(self) -> bool:
        """False for a file that only has a game's suffix, such as a licence."""
        return True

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
    def _load(self, level: int, max_ticks: int | None, found: list[Finding]) -> Game:
        """Every finding on the way goes into `found`."""


def _whole_number(name: str, value: int, least: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < least:
        raise GameError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return operator.index(value)


@functools.lru_cache(maxsize=4096)
def _warn_once(*warnings: Finding) -> None:
    lines = [str(each) for each in warnings[:_MAX_WARNINGS_SHOWN]]
    if len(warnings) > len(lines):
        lines.append(f"and {len(warnings) - len(lines)} more, which 'fairtick games check' lists")
    if lines:
        logging.getLogger("fairtick_games").warning("\n".join(lines))
