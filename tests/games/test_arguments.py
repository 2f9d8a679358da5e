"""The public calls, given what their users may well give them by mistake."""

import numpy as np
import pytest

import fairtick_games
from fairtick_games import GameError, gym

ONE_OF_EACH_KIND = ["arcade/orchard", "ptsp/hall-2", "treasure/convex"]


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
@pytest.mark.parametrize("value", ["1", 2.5, True, -1])
@pytest.mark.parametrize("argument", ["level", "max_ticks"])
def test_levels_and_tick_limits_are_whole_numbers(name, argument, value):
    with pytest.raises(GameError, match=f"{argument} must be a whole number"):
        fairtick_games.load(name, **{argument: value})


def test_numpys_integers_do_as_well_as_pythons():
    def course(number):
        game = fairtick_games.load("arcade/orchard", number(1), max_ticks=number(9))
        state = game.start(number(3)).copy(seed=number(4))
        while not state.over:
            state.step(number(1), seed=number(state.tick) if state.tick % 2 else None)
        return type(game.level), state.tick, state.digest()

    assert course(np.uint32) == course(int)


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
@pytest.mark.parametrize("seat", [-1, 1, 100])
def test_nothing_is_observed_for_a_seat_that_the_game_lacks(name, seat):
    with pytest.raises(ValueError, match=f"no player {seat} in a game of 1"):
        fairtick_games.load(name).start().observe(seat)


def test_an_unknown_category_is_not_an_empty_one():
    with pytest.raises(ValueError, match="not a valid Category"):
        fairtick_games.load("arcade/orchard").start().sprites("NPC")


@pytest.mark.parametrize("action", ["LEFT", 1.5, -1, 5, None])
def test_an_environment_names_its_actions_when_given_another(action):
    with pytest.raises(ValueError, match=r"not an index into \('NIL'"):
        gym.make("arcade/orchard").step(action)


@pytest.mark.parametrize("option", [{"level": 2}, {"max_ticks": 5}])
def test_an_environment_does_not_ignore_options_that_come_too_late(option):
    with pytest.raises(GameError, match="give them to `load`"):
        gym.make(fairtick_games.load("arcade/orchard"), **option)
