"""Fairtick beside Griddly, both driven from plain Python, in one run.

Griddly plays its own ports of the games, which have the same level sizes.
"""

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

from benchmarks.java_baseline import parser_for
from griddly import GymWrapper, gd

import fairtick_games
from fairtick_games import gym

GAMES = ("zelda", "sokoban", "butterflies")
IDLE_TICKS, DEPTH, ROUNDS, SECONDS = 20, 10, 7, 0.15

Work = Callable[[], int]
"""Does a little of the workload, and returns how many steps that was."""


def our_rollout(game: fairtick_games.Game) -> Work:
    root = game.start(seed=1)
    for _ in range(IDLE_TICKS):
        root.step("NIL")
    actions = root.actions

    def work() -> int:
        state, steps = root.copy(), 0
        for action in random.choices(actions, k=DEPTH):
            state.step(action)
            steps += 1
            if state.over:
                break
        return steps

    return work


def griddly_environment(name: str) -> tuple[Any, list[tuple[int, int]]]:
    """The environment, and its actions as (kind, direction)."""
    vector = gd.ObserverType.VECTOR
    environment = GymWrapper(
        f"Single-Player/GVGAI/{name}.yaml",
        level=0,
        player_observer_type=vector,
        global_observer_type=vector,
    )
    environment.reset()
    attack = [(1, 1)] if len(environment.action_names) > 1 else []
    return environment, [(0, direction) for direction in range(1, 5)] + attack


def griddly_rollout(name: str) -> Work:
    """Through Griddly's native objects, which skip its wrapper and build no observation."""
    environment, actions = griddly_environment(name)
    names = environment.action_names
    for _ in range(IDLE_TICKS):
        environment.step([0, 0] if len(names) > 1 else 0)
    moves = [(names[kind], [direction]) for kind, direction in actions]

    def work() -> int:
        game, steps = environment.game.clone(), 0
        player = game.register_player("player", "Vector")
        game.init(True)
        for kind, direction in random.choices(moves, k=DEPTH):
            over, _ = player.step(kind, direction, True)
            steps += 1
            if over:
                break
        return steps

    return work


def stepping(environment: Any, actions: list[Any]) -> Work:
    environment.reset()

    def work() -> int:
        for action in random.choices(actions, k=100):
            if any(flag is True for flag in environment.step(action)[2:4]):
                environment.reset()
        return 100

    return work


def steps_per_second(work: Work) -> float:
    steps, started = 0, time.process_time()
    while (elapsed := time.process_time() - started) < SECONDS:
        steps += sum(work() for _ in range(20))
    return steps / elapsed


def compare(title: str, ours: Work, theirs: Work) -> None:
    rounds = [(steps_per_second(ours), steps_per_second(theirs)) for _ in range(ROUNDS)]
    our_speed, their_speed = map(statistics.median, zip(*rounds, strict=True))
    print(f"| {title} | {our_speed:,.0f} | {their_speed:,.0f} | {our_speed / their_speed:.1f} |")


def main() -> None:
    folder = parser_for(__doc__).parse_args().reference / "vgdl/games/gridphysics"
    print("| Steps per CPU-second | Fairtick | Griddly | Ratio |\n| --- | --: | --: | --: |")
    for name in GAMES:
        game = fairtick_games.load(folder / f"{name}.txt")
        compare(f"Rollouts, {name}", our_rollout(game), griddly_rollout(name))
    for name in GAMES:
        ours = gym.make(folder / f"{name}.txt")
        theirs, pairs = griddly_environment(name)
        actions = [list(pair) if len(theirs.action_names) > 1 else pair[1] for pair in pairs]
        our_steps = stepping(ours, list(range(1, ours.action_space.n)))
        compare(f"Gymnasium, {name}", our_steps, stepping(theirs, actions))


if __name__ == "__main__":
    main()
