"""The class that every agent extends."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from fairtick.budget import Budget
from fairtick_games import Game, State

_FIGURES = "_attached_figures"


class Agent(ABC):
    """A player of one match. Its parameters are the keyword arguments of its constructor."""

    @classmethod  # noqa: B027
    def check_game(cls, game: Game, params: Mapping[str, Any]) -> None:
        """Raise `AgentError` if it cannot play this game. Installed agents are asked beforehand."""

    def start(  # noqa: B027 (optional on purpose)
        self, state: State, seat: int, weights: tuple[float, ...] | None, budget: Budget
    ) -> None:
        """Prepare, within the set-up budget. `weights` says how much each objective counts."""

    @abstractmethod
    def act(self, state: State, budget: Budget) -> str:
        """Return the name of an action before the budget ends. `state` is a throwaway copy."""

    def attach(self, **figures: Any) -> None:
        """Keep JSON-able figures about the current move with the match's replay."""
        # Through vars(), so that it needs no __init__ and works in frozen dataclasses.
        vars(self).setdefault(_FIGURES, {}).update(figures)

    def take_figures(self) -> dict[str, Any]:
        """Remove and return what was attached since the last call."""
        figures: dict[str, Any] = vars(self).pop(_FIGURES, {})
        return figures
