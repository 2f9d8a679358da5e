"""The three agents that any other should beat."""

import random
from dataclasses import dataclass

from fairtick import Agent, Budget, State

_OUTCOME_RANKS = {"loss": 0, None: 1, "win": 2}


def _choices(state: State, seat: int) -> tuple[str, ...]:
    return state.actions_of(seat) or state.game.action_names[:1]


@dataclass(kw_only=True)
class Idle(Agent):
    """Always plays the neutral action."""

    def act(self, state: State, budget: Budget) -> str:
        return state.game.action_names[0]


@dataclass(kw_only=True)
class Random(Agent):
    """Plays a uniformly random action."""

    def act(self, state: State, budget: Budget) -> str:
        choices = _choices(state, state.seat)
        return choices[state.draw_seed() % len(choices)]


@dataclass(kw_only=True)
class OneStep(Agent):
    """Tries each action once, and plays the one with the best outcome, then the best score."""

    def act(self, state: State, budget: Budget) -> str:
        chance, seat = random.Random(state.draw_seed()), state.seat
        choices = _choices(state, seat)
        order = chance.sample(choices, len(choices))  # so that ties fall at random
        values = {}
        for action in order:
            if budget.exhausted():
                break
            future = state.copy()
            moves = [chance.choice(_choices(state, each)) for each in range(state.game.players)]
            moves[seat] = action
            future.step(moves)
            values[action] = (_OUTCOME_RANKS[future.outcomes[seat]], future.scores[seat])
        return max(values, key=values.__getitem__, default=order[0])
