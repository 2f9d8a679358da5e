"""The parts of a model, an observation and a source that do not depend on the rules."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fairtick_games.core.layout import Model
from fairtick_games.findings import Finding, Findings, GameError
from fairtick_games.game import Game
from fairtick_games.source import GameSource
from fairtick_games.state import State


def set_up_model(model: Model, size: tuple[int, int], ticks: int, codes: Iterable[int]) -> None:
    """The player's actions become list 1."""
    model.player_count, model.block, model.max_ticks = 1, 1, ticks
    model.columns, model.rows = size
    choices = model.action_lists[1]
    for code in codes:
        choices.codes[choices.count] = code
        choices.count += 1


def observe_status(state: State, seat: int | None) -> dict[str, Any]:
    return {
        "tick": state.tick,
        "over": state.over,
        "seat": state._checked_seat(seat),
        "scores": list(state.scores),
        "outcomes": list(state.outcomes),
        "actions": list(state.actions),
        "objectives": list(state.objectives),
    }


class SingleFileSource(GameSource):
    """A game whose one file is its one level."""

    def files(self, level: int) -> tuple[Path, ...]:
        return (self.path,)

    def check(self) -> list[Finding]:
        findings = Findings(str(self.path), [])
        try:
            game = self._read(findings, None)
        except GameError:
            return findings.found
        self._find_traps(game, findings)
        return findings.found

    def _load(self, level: int, max_ticks: int | None, found: list[Finding]) -> Game:
        findings = Findings(str(self.path), found)
        if level != 0:
            raise findings.refusal(None, f"there is no level {level}; this game has only level 0")
        return self._read(findings, max_ticks)

    @abstractmethod
    def _read(self, findings: Findings, max_ticks: int | None) -> Game: ...

    def _find_traps(self, game: Any, findings: Findings) -> None:
        """Warnings that cost too much to look for at every load."""
