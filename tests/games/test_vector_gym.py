import gymnasium
import numpy as np
import pytest

from fairtick_games import gym
from fairtick_games.ptsp.witness import find_flight

pytestmark = pytest.mark.filterwarnings("error")


def episode(name, actions_for, **options):
    environment = gymnasium.make(gym.VECTOR_ENVIRONMENT_ID, game=name, **options)
    inner = environment.unwrapped
    assert environment.reset(seed=1)[0] in environment.observation_space
    steps = [environment.step(inner.actions.index(each)) for each in actions_for(inner.game)]
    for observation, reward, *_ in steps:
        assert observation in environment.observation_space
        assert reward in inner.reward_space
        assert reward.shape == (inner.reward_dim,)
    return inner, steps


def test_the_sea_costs_one_for_each_move_and_pays_its_treasure():
    _, steps = episode("treasure/concave", lambda game: ["RIGHT", "DOWN", "DOWN"])
    assert [step[0].tolist() for step in steps] == [[0, 1], [1, 1], [2, 1]]
    assert [step[1].tolist() for step in steps] == [[-1, 0], [-1, 0], [-1, 2]]
    assert [step[2:4] for step in steps] == [(False, False), (False, False), (True, False)]


def test_a_flights_rewards_add_up_to_its_negated_objectives():
    inner, steps = episode("ptsp/hall-2", find_flight, render_mode="rgb_array")
    assert tuple(-np.sum([step[1] for step in steps], axis=0)) == inner.state.objectives
    assert steps[-1][0][len(inner.fields) :][:10].all()
    assert steps[-1][2:] == (True, False, {"outcome": "win", "score": 10})
    assert inner.render().shape == (512, 512, 3)


def test_the_tick_limit_truncates_a_flight():
    _, steps = episode("ptsp/hall-2", lambda game: ["NIL"] * 3, max_ticks=3)
    assert steps[-1][2:4] == (False, True)
