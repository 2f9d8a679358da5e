"""Flat Monte Carlo search: try each action in turn, play on at random, and keep the best."""

import itertools
import random

from fairtick import Agent, Budget, State

VALUE_OF = {"win": 1000, "loss": -1000, None: 0}


class FlatSearch(Agent):
    def __init__(self, depth: int = 8) -> None:
        self.depth = depth

    def act(self, state: State, budget: Budget) -> str:
        # Shuffled, so that ties do not always go the same way.
        actions = random.sample(state.actions, len(state.actions)) or ["NIL"]
        values: dict[str, list[float]] = {}
        for action in itertools.cycle(actions):
            if values and budget.exhausted():
                break
            values.setdefault(action, []).append(self.rollout(state.copy(), action))
        self.attach(rollouts=sum(map(len, values.values())))
        return max(values, key=lambda action: sum(values[action]) / len(values[action]))

    def rollout(self, future: State, action: str) -> float:
        future.step(action)
        for _ in range(self.depth):
            if not future.actions:
                break
            future.step(random.choice(future.actions))
        return future.scores[0] + VALUE_OF[future.outcomes[0]]
