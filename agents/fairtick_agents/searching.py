"""The Python side of every compiled search: it hands over the state and spends the budget."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Generic, TypeVar

from fairtick import Budget, State
from fairtick_agents.configured import ConfiguredAgent
from fairtick_agents.search.layout import Search
from fairtick_games.core.layout import NEUTRAL, Model, Status

Memory = TypeVar("Memory", bound=Search)
Slice = Callable[[Memory, Model, Status, int], None]
"""Runs at most so many more iterations from a root snapshot, and updates `answer`."""

_UNLIMITED = 1 << 60
_SLICE_SECONDS = 0.0005
_SLICE_GROWTH = 4
_DIRECTIONS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1)}


def restart(memory: Search, state: State) -> None:
    """Make the next slice begin a new search."""
    memory.seat, memory.chance.state = state.seat, state.draw_seed()
    memory.fresh, memory.finished, memory.iterations, memory.deepest = True, False, 0, 0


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
    model, size, step_seconds = state.game.model, 1, 0.0
    while not memory.finished:
        started, steps, iterations = perf_counter(), model.steps, memory.iterations
        run(memory, model, state.snapshot, size)
        took, left = max(perf_counter() - started, 1e-7), budget.seconds_left
        done = memory.iterations - iterations
        if left * done <= 2 * took:
            return
        affordable = done * min(left / 2, _SLICE_SECONDS) / took
        size = max(1, min(_SLICE_GROWTH * done, int(affordable)))
        # Iterations that end on stored states are nearly free, and long ones may follow them.
        # So the next slice is also cut off at the steps that a few slices' time allows.
        if model.steps > steps:
            step_seconds = took / (model.steps - steps)
        allowed = min(left, _SLICE_GROWTH * max(took, _SLICE_SECONDS))
        memory.calls_left = 1 + int(allowed / step_seconds) if step_seconds else _UNLIMITED


@dataclass(kw_only=True)
class SearchAgent(ConfiguredAgent, Generic[Memory]):
    """An agent whose every move is one compiled search. Constructing it loads that search."""

    def reset(self) -> None:
        self.memory, self._run = self.load()
        self._offered: tuple[str, ...] | None = None
        self._choices: tuple[str, ...] = ()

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
        restart(memory, state)
        return bool(self._choices)


def with_neutral(state: State) -> tuple[str, ...]:
    """The actions of `state`, the neutral one included."""
    return tuple(dict.fromkeys((*state.actions, state.game.action_names[NEUTRAL])))
