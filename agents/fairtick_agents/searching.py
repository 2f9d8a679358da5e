"""The Python side of every compiled search: it hands over the state and spends the budget."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Generic, TypeVar

from fairtick import Agent, Budget, State
from fairtick_agents.search.layout import Search
from fairtick_games.core.layout import NEUTRAL, Model, Status

Memory = TypeVar("Memory", bound=Search)
Slice = Callable[[Memory, Model, Status, int], None]
"""Runs at most so many more iterations from a root snapshot, and updates `answer`."""

_UNLIMITED = 1 << 60
_LONGEST_SLICE_SECONDS = 0.002
_SLICE_GROWTH = 4
_DIRECTIONS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1)}


def spend(budget: Budget, memory: Memory, run: Slice[Memory], state: State) -> None:
    """Search from `state` until the budget ends or the search has nothing left to do."""
    model, before = state.game.model, memory.iterations
    calls, iterations = budget.calls_left, budget.iterations_left
    memory.calls_left = _UNLIMITED if calls is None else calls
    if budget.seconds_left == math.inf:
        run(memory, model, state.snapshot, _UNLIMITED if iterations is None else iterations)
    else:
        _spend_time(budget, memory, run, state)
    budget.count_iterations(memory.iterations - before)


def _spend_time(budget: Budget, memory: Memory, run: Slice[Memory], state: State) -> None:
    """Compiled code reads no clock. It runs in slices, each sized by the pace of the last."""
    model, size = state.game.model, 1
    while size >= 1 and not memory.finished:
        started, calls_before = perf_counter(), memory.calls_left
        run(memory, model, state.snapshot, size)
        took, left = perf_counter() - started, budget.seconds_left
        calls = calls_before - memory.calls_left
        # Iterations differ in length, so a long one is also cut off at what time allows.
        memory.calls_left = int(max(calls, 1) * left / max(took, 1e-7))
        affordable = size * min(left / 2, _LONGEST_SLICE_SECONDS) / max(took, 1e-7)
        size = min(_SLICE_GROWTH * size, int(affordable))
        if size == 0 and left > 2 * took:
            size = 1


@dataclass(kw_only=True)
class SearchAgent(Agent, Generic[Memory]):
    """An agent whose every move is one compiled search. Constructing it loads that search."""

    def __post_init__(self) -> None:
        self.memory, self._run = self.load()
        self._offered: tuple[str, ...] | None = None
        self._choices: tuple[str, ...] = ()

    def start(
        self, state: State, seat: int, weights: tuple[float, ...] | None, budget: Budget
    ) -> None:
        self.__post_init__()  # nothing carries over from an earlier match

    @abstractmethod
    def load(self) -> tuple[Memory, Slice[Memory]]:
        """The search's memory, with its parameters set, and its entry point."""

    def choices(self, state: State) -> tuple[str, ...]:
        """The actions to search. The baselines leave out the neutral one that duels add."""
        neutral = state.game.action_names[NEUTRAL]
        if state.game.players == 1:
            return state.actions
        return tuple(action for action in state.actions if action != neutral)

    def figures(self) -> dict[str, Any]:
        """What to attach to the move just searched."""
        return {"iterations": self.memory.iterations, "depth": self.memory.deepest}

    def act(self, state: State, budget: Budget) -> str:
        if not self.prepare(state):
            return state.game.action_names[NEUTRAL]
        spend(budget, self.memory, self._run, state)
        self.attach(**self.figures())
        return self._choices[self.memory.answer]

    def prepare(self, state: State) -> bool:
        """Make the memory ready for a new move. Returns whether there is anything to choose."""
        memory = self.memory
        if state.actions != self._offered:
            self._offered = state.actions
            self._choices = self.choices(state) if state.actions else ()
            memory.action_count, memory.moves_made = len(self._choices), 0
            for index, name in enumerate(self._choices):
                action = memory.actions[index]
                action.code = state.game.action_names.index(name)
                action.x, action.y = _DIRECTIONS.get(name, (0, 0))
        memory.seat, memory.chance.state = state.seat, state.draw_seed()
        memory.fresh, memory.finished, memory.iterations, memory.deepest = True, False, 0, 0
        return bool(self._choices)


def with_neutral(state: State) -> tuple[str, ...]:
    """The actions of `state`, the neutral one included."""
    return tuple(dict.fromkeys((*state.actions, state.game.action_names[NEUTRAL])))
