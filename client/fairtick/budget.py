"""How long an agent may think: in seconds, forward-model calls or search iterations."""

import math
from time import perf_counter

from fairtick_games import Game, State

# A loop that never steps the model must end too. No search checks this often between two steps.
_MOST_CHECKS_PER_CALL = 100


class Budget:
    """What is left for one move. Make one with `of_seconds`, `of_calls` or `of_iterations`."""

    __slots__ = ()

    @staticmethod
    def of_seconds(seconds: float) -> "Budget":
        """A budget that ends `seconds` from now."""
        if not math.isfinite(seconds):
            raise ValueError(f"a budget must end, so it cannot be {seconds} seconds")
        return _Seconds(seconds)

    @staticmethod
    def of_calls(state: State, calls: int) -> "Budget":
        """A budget of `calls` more steps, on any states of the game of `state`."""
        return _Calls(state.game, math.floor(calls))

    @staticmethod
    def of_iterations(iterations: int) -> "Budget":
        """A budget of search iterations; each `exhausted()` that answers no starts one."""
        return _Iterations(math.floor(iterations))

    def part(self, share: float) -> "Budget":
        """A budget for one stage of a move: this share of what is left. Both pay for its use."""
        if not 0 <= share <= 1:
            raise ValueError(f"a share of a budget is from 0 to 1, not {share}")
        return self._part(share)

    def _part(self, share: float) -> "Budget":
        return _Seconds(share * self.seconds_left)

    def exhausted(self) -> bool:
        """Whether it is time to answer. Ask once before each iteration of a search."""
        return self.seconds_left <= 0

    @property
    def seconds_left(self) -> float:
        """Infinite under a counted budget."""
        return math.inf

    @property
    def calls_left(self) -> int | None:
        """None unless the budget is counted in forward-model calls."""
        return None

    @property
    def iterations_left(self) -> int | None:
        """None unless the budget is counted in iterations."""
        return None

    def count_iterations(self, count: int) -> None:
        """Report the iterations of a search that runs many of them between two checks."""


class _Seconds(Budget):
    __slots__ = ("_deadline",)

    def __init__(self, seconds: float) -> None:
        self._deadline = perf_counter() + seconds

    def exhausted(self) -> bool:
        return perf_counter() >= self._deadline

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - perf_counter())


class _Calls(Budget):
    __slots__ = ("_checks_left", "_game", "_last_step")

    def __init__(self, game: Game, calls: int) -> None:
        self._game = game
        self._last_step: int = self._game.steps + calls
        self._checks_left = calls * _MOST_CHECKS_PER_CALL

    def _part(self, share: float) -> Budget:
        return _Calls(self._game, int(share * self.calls_left))

    def exhausted(self) -> bool:
        self._checks_left -= 1
        return self._game.steps >= self._last_step or self._checks_left < 0

    @property
    def calls_left(self) -> int:
        return max(0, self._last_step - self._game.steps)


class _Iterations(Budget):
    __slots__ = ("_allowed", "_reported", "_started", "_whole")

    def __init__(self, iterations: int, whole: "_Iterations | None" = None) -> None:
        self._allowed, self._whole = iterations, whole
        # Two tallies, so that a loop that both checks and reports is not charged twice.
        self._started = 0
        self._reported = 0

    def _part(self, share: float) -> Budget:
        return _Iterations(int(share * self.iterations_left), self)

    def exhausted(self) -> bool:
        if self.iterations_left == 0:
            return True
        self._pay(started=1)
        return False

    @property
    def iterations_left(self) -> int:
        return max(0, self._allowed - max(self._started, self._reported))

    def count_iterations(self, count: int) -> None:
        self._pay(reported=count)

    def _pay(self, started: int = 0, reported: int = 0) -> None:
        used = max(self._started, self._reported)
        self._started += started
        self._reported += reported
        if self._whole:
            spent = max(self._started, self._reported) - used
            self._whole._pay(spent, spent)
