import math

import pytest
from tests.support import CORRIDOR

import fairtick_games
from fairtick import Budget


@pytest.fixture
def state():
    return fairtick_games.load(CORRIDOR).start()


def turns_of(budget, body=lambda: None):
    turns = 0
    while not budget.exhausted():
        body()
        turns += 1
    return turns


def test_seconds_run_out():
    assert Budget.of_seconds(-1).exhausted()
    assert Budget.of_seconds(-1).seconds_left == 0
    assert not Budget.of_seconds(600).exhausted()
    assert Budget.of_seconds(600).calls_left is None


def test_calls_count_steps_on_every_copy_from_now_on(state):
    state.step("LEFT")
    budget = Budget.of_calls(state, 7)
    assert turns_of(budget, lambda: state.copy().step("LEFT")) == 7
    assert (budget.calls_left, budget.iterations_left, budget.seconds_left) == (0, None, math.inf)


def test_a_loop_that_never_steps_still_ends(state):
    budget = Budget.of_calls(state, 7)
    assert turns_of(budget) >= 7
    assert budget.calls_left == 7


def test_a_plain_loop_gets_exactly_its_iterations():
    assert turns_of(Budget.of_iterations(5)) == 5


def test_a_loop_that_checks_and_reports_is_charged_once():
    budget = Budget.of_iterations(5)
    assert turns_of(budget, lambda: budget.count_iterations(1)) == 5


def test_reported_iterations_are_spent():
    budget = Budget.of_iterations(40)
    budget.count_iterations(32)
    assert budget.iterations_left == 8
    budget.count_iterations(32)
    assert budget.iterations_left == 0
    assert budget.exhausted()


def test_a_part_has_a_share_of_what_is_left_and_the_whole_pays_for_it(state):
    calls = Budget.of_calls(state, 10)
    assert turns_of(calls.part(0.4), lambda: state.copy().step("NIL")) == 4
    assert (calls.calls_left, calls.part(0.5).calls_left) == (6, 3)

    iterations = Budget.of_iterations(10)
    assert turns_of(iterations.part(0.4)) == 4
    iterations.part(1).part(0.5).count_iterations(3)
    assert turns_of(iterations) == 3

    assert 40 < Budget.of_seconds(1000).part(0.05).seconds_left <= 50


@pytest.mark.parametrize("share", [-0.1, 1.5, math.nan])
def test_a_part_is_never_more_than_the_whole(state, share):
    for budget in (Budget.of_seconds(1), Budget.of_calls(state, 9), Budget.of_iterations(9)):
        with pytest.raises(ValueError, match="from 0 to 1"):
            budget.part(share)


@pytest.mark.parametrize("seconds", [math.inf, math.nan])
def test_a_budget_that_would_never_end_is_refused(seconds):
    with pytest.raises(ValueError, match="must end"):
        Budget.of_seconds(seconds)
