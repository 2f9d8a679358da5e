"""An agent to start from. It plays each action out at random, and takes the one that did best."""

import random

from fairtick import Agent, Budget, State

DEPTH = 10
VALUE_OF = {"win": 1000, "loss": -1000, None: 0}


class MyAgent(Agent):
    def act(self, state: State, budget: Budget) -> str:
        values: dict[str, list[float]] = {}
        while state.actions and not budget.exhausted():
            action = random.choice(state.actions)
            values.setdefault(action, []).append(play_out(state.copy(), action))
        return max(
            values, key=lambda action: sum(values[action]) / len(values[action]), default="NIL"
        )


def play_out(future: State, action: str) -> float:
    future.step(action)
    for _ in range(DEPTH):
        if future.actions:
            future.step(random.choice(future.actions))
    return future.scores[0] + VALUE_OF[future.outcomes[0]]
