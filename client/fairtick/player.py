"""An agent in its seat, with its own copy of the game. Used over HTTP and in process alike."""

import reprlib
import sys
from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json, to_json

import fairtick_games
from fairtick.agent import Agent
from fairtick.budget import Budget
from fairtick.loading import scope_of
from fairtick.protocol import MAX_ACTION_LENGTH, MAX_FIGURE_BYTES

_FIGURES_MESSAGE = b'{"moves":{%b},"truncated":%b}'


class Player:
    def __init__(self, agent: Agent, definition: dict[str, Any], seat: int, seed: int) -> None:
        self._agent, self._scope = agent, scope_of(agent)
        self._seat = seat
        self._figures: list[bytes] = []
        self._room = MAX_FIGURE_BYTES - len(_FIGURES_MESSAGE % (b"", b"false"))
        self.mirror = fairtick_games.from_definition(definition).start(seed=seed)
        self.mirror.seat = seat

    def start(self, weights: tuple[float, ...] | None, budget: Budget) -> None:
        self._agent.start(self.mirror.copy(), self._seat, weights, budget)

    def choose(self, budget: Budget) -> str:
        """The agent's answer as text. The referee judges whether it names an action."""
        if self._scope:
            self._scope.enter()  # a rival in this process may have modules of the same names
        answer: object = self._agent.act(self.mirror.copy(), budget)
        figures = self._agent.take_figures()
        if figures and self._room >= 0:
            self._keep(figures)
        names = self.mirror.game.action_names
        if not (isinstance(answer, str) and answer in names):
            advice = f"It must return one of these names: {', '.join(map(repr, names))}."
            print(f"act returned {reprlib.repr(answer)}. {advice}", file=sys.stderr)
        return (answer if isinstance(answer, str) else reprlib.repr(answer))[:MAX_ACTION_LENGTH]

    def follow(self, actions: Sequence[str], seed: int) -> None:
        """Play the tick that the referee has played."""
        self.mirror.step(*actions, seed=seed)

    def figures(self) -> bytes:
        """A `Figures` message with everything attached that fits."""
        return _FIGURES_MESSAGE % (b",".join(self._figures), to_json(self._room < 0))

    def _keep(self, figures: dict[str, Any]) -> None:
        # Encoded at once, because the agent may go on changing a list that it attached.
        try:
            encoded = to_json(figures, inf_nan_mode="null", fallback=_as_plain_data)
            from_json(b"[[%b]]" % encoded)  # as deep as it will lie in the message
        except ValueError as error:  # which is no reason to lose the match
            encoded = to_json({"error": f"These figures are not JSON data: {error}"})
        entry = b'"%d":%b' % (self.mirror.tick, encoded)
        self._room -= len(entry) + 1
        if self._room >= 0:
            self._figures.append(entry)


def _as_plain_data(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
