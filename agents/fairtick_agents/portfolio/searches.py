"""The Python side of the portfolio's compiled searches. An action here is its code."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from fairtick import Budget, State
from fairtick_agents.portfolio.layout import (
    MAX_DEPTH,
    TALLY_BITS,
    Explorer,
    Lookout,
    Node,
    Technique,
)
from fairtick_agents.search.layout import Search
from fairtick_agents.searching import restart, spend
from fairtick_games.core.layout import MAX_ACTIONS, NEUTRAL
from fairtick_games.core.records import AnyRecord, allocate

Plan = deque[int]
EVERY_ACTION = range(MAX_ACTIONS)
_SMALL_TALLY_BITS = 18  # fits the processor's cache, and holds what one move can meet
_GAIN = 0.01


def _allocate(layout: type[AnyRecord]) -> AnyRecord:
    """Memory for a search whose choices are the actions' codes."""
    memory = allocate(layout)
    assert isinstance(memory, Search)
    for code in EVERY_ACTION:
        memory.actions[code].code = code
    return memory


class Planner:
    """One tree of `explorer.py`. A far-sighted one grows for many moves, and wants a win."""

    def __init__(self, *, discount: float, far: bool, without: Technique) -> None:
        from fairtick_agents.portfolio.explorer import explore

        self._explore = explore.load()
        self.tree = tree = _allocate(Explorer)
        tree.discount, tree.seeks_win, tree.without = discount, far, without
        tree.tally.mask = (1 << (TALLY_BITS if far else _SMALL_TALLY_BITS)) - 1
        self._trail: list[int] = []

    def begin(
        self, root: State, kept: Plan, idle_ticks: int, allowed: Iterable[int] = EVERY_ACTION
    ) -> None:
        tree, self._root = self.tree, root
        restart(tree, root)
        tree.idle_ticks, tree.allowed = idle_ticks, sum(1 << code for code in allowed)
        tree.kept_count = 0 if tree.without == Technique.KEPT_PLAN else min(len(kept), MAX_DEPTH)
        for depth, code in enumerate(islice(kept, tree.kept_count)):
            tree.kept[depth] = code
        tree.best, tree.won, tree.still = 0, False, False  # in case no time is left to run

    def run(self, budget: Budget) -> None:
        spend(budget, self.tree, self._explore, self._root)

    @property
    def gains(self) -> bool:
        """Whether the best plan is better than doing nothing."""
        return self.tree.won or self.tree.nodes[self.tree.best].progress > _GAIN

    def plan(self) -> Plan:
        plan = Plan()
        for node in self._best_nodes_backward():
            plan.extendleft([node.action] * node.ticks)
        return plan

    def spots(self) -> list[int]:
        """Where the best plan takes the avatar, for another planner's trail."""
        return [*dict.fromkeys(node.spot for node in self._best_nodes_backward())][::-1]

    def follow(self, spots: list[int]) -> None:
        """Reward getting on along this trail, in place of the last."""
        for spot in self._trail:
            self.tree.trail[spot] = 0
        for rank, spot in enumerate(spots, start=1):
            self.tree.trail[spot] = rank
        self._trail, self.tree.trail_reached = spots, 0

    @property
    def trail_left(self) -> int:
        return len(self._trail) - self.tree.trail_reached

    def _best_nodes_backward(self) -> Iterator[Node]:
        nodes, index = self.tree.nodes, self.tree.best
        while index:
            node = nodes[index]
            yield node
            index = node.parent


class Sentry:
    """Runs `lookout.py`."""

    def __init__(self, horizon: int) -> None:
        from fairtick_agents.portfolio.lookout import look_out

        self._look_out = look_out.load()
        self.memory = _allocate(Lookout)
        self.memory.horizon, self.memory.met.mask = horizon, (1 << 12) - 1

    def risks(self, state: State, budget: Budget, *, certain: bool) -> dict[int, float]:
        """The risk of each action that there was time to try."""
        memory = self.memory
        restart(memory, state)
        memory.calm_rounds, memory.most_rounds = (2, 3) if certain else (4, 40)
        spend(budget, memory, self._look_out, state)
        tried = [code for code in EVERY_ACTION if memory.trials[code]]
        return {code: memory.risks[code] / memory.trials[code] for code in tried}


class Scout:
    """A copy of the game that runs ahead along some actions, as fast as budgets allow."""

    def __init__(self, state: State, actions: Iterable[int]) -> None:
        self.state, self._ahead = state.copy(), Plan(actions)

    def arrives(self, budget: Budget) -> bool:
        while self._ahead and not self.state.over and not budget.exhausted():
            actions = [self.state.game.action_names[NEUTRAL]] * self.state.game.players
            actions[self.state.seat] = self.state.game.action_names[self._ahead.popleft()]
            self.state.step(actions)
        return self.state.over or not self._ahead
