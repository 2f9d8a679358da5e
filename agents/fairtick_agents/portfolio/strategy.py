"""One match of the portfolio: move by move, it follows a win, thinks ahead or reacts.

It follows and thinks only while experiments show no chance. To think, it commits to a course,
which may be to stand still, and meanwhile grows one tree from where the course will end.
"""

from itertools import chain, islice, repeat

from fairtick import Budget, State
from fairtick_agents.portfolio.layout import MAX_DEPTH, Technique
from fairtick_agents.portfolio.searches import Plan, Planner, Scout, Sentry
from fairtick_games.core.layout import NEUTRAL

_FAR_DISCOUNT = 0.998
_NEAR_IDLE_TICKS, _FAR_IDLE_TICKS = 30, 200
_FIRST_TEST_TICKS, _TEST_TICKS = 100, 20
_CHANCE_MEMORY = 100  # ticks after the last sign of chance for which the game counts as chancy
_TEST_SHARE, _SENTRY_SHARE, _FAR_SHARE = 0.1, 0.35, 0.6
_RISK, _RISK_PER_TICK, _MOST_RISK = 0.01, 0.0005, 0.3  # beyond the safest action's
_PATIENCE = 100  # ticks with no new best score, after which the risk taken starts to grow
_STALL = 40  # ticks with no new best score, or no step along a trail
_WAITING_SHARE = 0.4  # of the time for which a still world stays so
_LONGEST_COMMITMENT = 20
_SHORTEST_SPELL, _LONGEST_SPELL = 8, 256


class Strategy:
    def __init__(self, *, discount: float, horizon: int, without: Technique) -> None:
        self.near = Planner(discount=discount, far=False, without=without)
        self.far = Planner(discount=_FAR_DISCOUNT, far=True, without=without)
        self.sentry = Sentry(horizon)
        self.mode = "react"
        self._without = without
        self._course, self._plan = Plan(), Plan()  # the plan goes on from the course's end
        self._scout: Scout | None = None
        self._chance_at, self._gain_at, self._trail_at = -_CHANCE_MEMORY, 0, 0
        self._best_score, self._last = 0, NEUTRAL
        self._far_since: int | None = None  # the tick of the far tree's root, while it grows
        self._spell = _SHORTEST_SPELL  # for how long to think when nothing is in sight

    def start(self, state: State, budget: Budget) -> None:
        self._test_for_chance(state, _FIRST_TEST_TICKS, budget)
        if self._without != Technique.THINKING:
            self._begin_far(state)
            self.far.run(budget)
            self.mode = "think"

    def choose(self, state: State, budget: Budget) -> int:
        if self._last not in (NEUTRAL, state.status.players[state.seat].action):
            self._make_up_for_late_move()
        self._last = self._choose(state, budget)
        return self._last

    def _make_up_for_late_move(self) -> None:
        """The referee played the neutral action instead, so all that was foreseen is a tick off."""
        self._course, self._plan = Plan(), Plan([self._last, *self._course, *self._plan])
        self._scout = None
        if self.mode == "think":
            self.mode, self._far_since = "react", None

    def _choose(self, state: State, budget: Budget) -> int:
        if state.scores[state.seat] > self._best_score:
            self._best_score, self._gain_at = state.scores[state.seat], state.tick
        if state.tick - self._chance_at >= _CHANCE_MEMORY // 2:
            self._test_for_chance(state, _TEST_TICKS, budget)
        if self.mode == "follow" and self._win_holds(state, budget):
            return self._plan.popleft()
        safe = self._safe_actions(state, budget)
        action = self._think(state, safe, budget) if self.mode == "think" else None
        return self._react(state, safe, budget) if action is None else action

    def _is_certain(self, state: State) -> bool:
        return state.game.players == 1 and state.tick - self._chance_at >= _CHANCE_MEMORY

    def _test_for_chance(self, state: State, ticks: int, budget: Budget) -> None:
        """Play the intended moves twice, with different chance."""
        intended = [*islice(chain(self._course, self._plan, repeat(NEUTRAL)), ticks)]
        first, second = Scout(state, intended), Scout(state, intended)
        allowed = budget.part(_TEST_SHARE)
        arrived = first.arrives(allowed) and second.arrives(allowed)
        if not arrived or first.state.digest() != second.state.digest():
            self._chance_at = state.tick

    def _win_holds(self, state: State, budget: Budget) -> bool:
        """The win was found from an earlier state, or in one sampled future: play it through."""
        if not (self._plan and self._is_certain(state)):
            return False
        self._scout = self._scout or Scout(state, self._plan)
        if not self._scout.arrives(budget.part(0.5)):
            return True
        wins = self._scout.state.outcomes[state.seat] == "win"
        if state.tick % _TEST_TICKS == 0:  # a rare chance may have passed every test
            self._scout = None
        return wins

    def _safe_actions(self, state: State, budget: Budget) -> list[int]:
        risks = {}
        if self._without != Technique.LOOKOUT:
            certain = self._is_certain(state)
            risks = self.sentry.risks(state, budget.part(_SENTRY_SHARE), certain=certain)
        if not risks:
            return [NEUTRAL, *{*map(state.game.action_names.index, state.actions)} - {NEUTRAL}]
        # Caution that never scores loses on time.
        impatience = _RISK_PER_TICK * max(0, state.tick - self._gain_at - _PATIENCE)
        most = min(risks.values()) + min(_RISK + impatience, _MOST_RISK)
        return sorted((code for code in risks if risks[code] <= most), key=risks.__getitem__)

    def _react(self, state: State, safe: list[int], budget: Budget) -> int:
        """Search afresh from the present, starting with what is left of the last plan."""
        self.mode, self._scout = "react", None
        if not self._is_certain(state) and self._without != Technique.THINKING:
            self._scout_for_trail(state, budget)
        reached = self.near.tree.trail_reached
        self.near.begin(state, self._plan, _NEAR_IDLE_TICKS, safe)
        self.near.run(budget)
        if self.near.tree.trail_reached > reached:
            self._trail_at = state.tick
        self._plan = self.near.plan()
        if not self._plan:
            return safe[0]
        if self._is_certain(state) and self._without != Technique.THINKING:
            return self._commit(state, self.near, safe)
        return self._plan.popleft()

    def _scout_for_trail(self, state: State, budget: Budget) -> None:
        """In a chancy game that has stalled, look far ahead for a way that can be followed."""
        if self._without == Technique.TRAIL:
            return
        if self.near.trail_left and state.tick - self._trail_at < _STALL:
            return
        self.near.follow([])
        if self.near.tree.won or state.tick - self._gain_at < _STALL:
            self._far_since = None
            return
        if self._far_since is None:
            self._begin_far(state)
        self.far.run(budget.part(_FAR_SHARE))
        assert self._far_since is not None
        if self.far.tree.finished or state.tick - self._far_since >= self._spell:
            self._conclude_far(state)

    def _begin_far(self, root: State) -> None:
        self._far_since = root.tick
        self.far.begin(root, self._plan, MAX_DEPTH if self._is_certain(root) else _FAR_IDLE_TICKS)

    def _conclude_far(self, state: State) -> None:
        self._far_since = None
        self._spell = _SHORTEST_SPELL if self.far.tree.won else min(2 * self._spell, _LONGEST_SPELL)
        leads_on = self.far.tree.won or (self.far.gains and not self._is_certain(state))
        if leads_on and self._without != Technique.TRAIL:
            self.near.follow(self.far.spots())
            self._trail_at = state.tick

    def _commit(self, state: State, planner: Planner, safe: list[int]) -> int:
        """Act on a plan that chance cannot spoil."""
        tree = planner.tree
        if tree.won:
            self.mode = "follow"
            return self._plan.popleft()
        stalled = state.tick - self._gain_at > _STALL and not planner.gains
        can_idle = tree.idle_survival >= min(tree.idle_ticks, 2 * self._spell + _LONGEST_COMMITMENT)
        if tree.still and planner is self.near and NEUTRAL in safe:
            self._course = Plan([NEUTRAL])  # a move may be beyond undoing, and waiting is free
        elif stalled and can_idle and NEUTRAL in safe:
            self._course, self._plan = Plan([NEUTRAL] * self._spell), Plan()
        else:
            # Unless the world is still, the end of a plan may be doomed: keep well short of it.
            third = min(max(len(self._plan) // 3, 1), _LONGEST_COMMITMENT)
            length = len(self._plan) if tree.still else third
            self._course = Plan(self._plan.popleft() for _ in range(length))
        self.mode, self._scout, self._far_since = "think", Scout(state, self._course), None
        return self._course.popleft()

    def _think(self, state: State, safe: list[int], budget: Budget) -> int | None:
        """The next action of the course, or None when it is time to react."""
        if self._course and not (self._course[0] in safe and self._is_certain(state)):
            self._course, self._plan, self._far_since = Plan(), self._course + self._plan, None
            return None
        if self._scout and self._scout.arrives(budget):
            self._begin_far(self._scout.state)
            self._scout = None
        if self._far_since is not None:
            # In a chancy game this is the set-up's search ending, and the move is still to make.
            self.far.run(budget if self._is_certain(state) else budget.part(1 - _FAR_SHARE))
        if self._course:
            return self._course.popleft()
        if self._far_since is None:
            return None
        if self._can_wait(state) and NEUTRAL in safe:
            return NEUTRAL
        self._conclude_far(state)
        self._plan = self.far.plan()
        if not self._is_certain(state):
            return None
        if self._plan and self._plan[0] in safe:
            return self._commit(state, self.far, safe)
        self.mode = "react"
        return safe[0]

    def _can_wait(self, state: State) -> bool:
        tree = self.far.tree
        assert self._far_since is not None
        waited = state.tick - self._far_since
        if tree.finished or not tree.still:
            return False
        if tree.won:
            return waited < _SHORTEST_SPELL
        # With nothing to show for it, a search would only start again from the same place.
        share = _WAITING_SHARE if self.far.gains else 2 * _WAITING_SHARE
        return waited < share * tree.quiet_ticks
