import csv
import functools

import numpy as np
import pytest
from tests.games.maps import game_on, ground
from tests.reference import REFERENCE, needs_reference

import fairtick_games
from fairtick import Budget
from fairtick.errors import AgentError
from fairtick.loading import installed_class
from fairtick_games.ptsp.engine.layout import Terrain


def create():
    return installed_class("pilot")()


def fly(game, calls=2000, weights=None, *, agent=None, seed=0, is_late=lambda tick: False):
    """The last state, after checking that no move made more calls than it was given."""
    agent, state = agent or create(), game.start(seed)
    before = game.steps
    agent.start(state.copy(), 0, weights, Budget.of_calls(state, 25 * calls))
    assert game.steps - before <= 25 * calls
    while not state.over:
        before = game.steps
        action = agent.act(state.copy(), Budget.of_calls(state, calls))
        assert game.steps - before <= calls
        state.step("NIL" if is_late(state.tick) else action)
    return state


def walled(width, height):
    return np.pad(ground(width - 4, height - 4), 2, constant_values=Terrain.WALL)


@functools.cache
def lake():
    """Two waypoints, with lava on the straight way to each, and a canister off it."""
    pixels = walled(500, 300)
    pixels[110:190, 100:220] = pixels[100:200, 290:400] = Terrain.LAVA
    return game_on(pixels, (30, 150), [(255, 150), (460, 150)], [(440, 260)])


@pytest.mark.parametrize("source", fairtick_games.find("ptsp/*"), ids=lambda source: source.name)
def test_every_bundled_map_is_completed_on_a_small_budget(source):
    assert fly(source.load(), calls=480).outcomes == ("win",)


def test_a_budget_of_iterations_is_enough_too():
    agent, state = create(), fairtick_games.load("ptsp/maze-1").start()
    while not state.over:
        state.step(agent.act(state.copy(), Budget.of_iterations(100)))
    assert state.outcomes == ("win",)


def test_a_large_map_with_many_pick_ups_is_completed():
    start, *places = np.random.default_rng(0).integers(20, 1000, (61, 2)).tolist()
    assert fly(game_on(walled(1024, 1024), start, places[:50], places[50:])).outcomes == ("win",)


@needs_reference
def test_it_dominates_the_competitions_winner_on_a_fraction_of_the_real_budget():
    with (REFERENCE / "baselines/purofmovio.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["map_file"] == "ptsp_map61.map"]
    theirs = [[int(row[name]) for name in ("time", "fuel_used", "damage")] for row in rows]
    state = fly(fairtick_games.load(REFERENCE / "ptsp/maps/ptsp_map61.map"), calls=30_000)
    assert state.outcomes == ("win",)
    assert (np.array(state.objectives) < np.min(theirs, axis=0)).all()


def test_all_the_weight_on_one_objective_gives_the_least_of_it():
    states = [fly(lake(), 5000, tuple(weights)) for weights in np.eye(3)]
    assert all(state.outcomes == ("win",) for state in states)
    values = np.array([state.objectives for state in states])
    assert (values.diagonal() == values.min(axis=0)).all()
    assert (values.diagonal() < values.max(axis=0)).all()


def test_lava_is_crossed_when_the_way_round_it_would_outlast_the_timer():
    pixels = walled(400, 1000)
    pixels[:900, 60:340] = Terrain.LAVA
    state = fly(game_on(pixels, (30, 30), [(370, 30)]), weights=(0, 0, 1))
    assert state.outcomes == ("win",)


def test_the_plan_only_gets_better_and_is_the_flight_that_is_flown():
    agent, state, plans = create(), fairtick_games.load("ptsp/hall-2").start(), []
    agent.start(state.copy(), 0, None, Budget.of_calls(state, 1_000_000))
    while not state.over:
        state.step(agent.act(state.copy(), Budget.of_calls(state, 10_000)))
        plans += filter(None, [agent.take_figures()])
    costs = [plan["cost"] for plan in plans]
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] < 0.95 * costs[0]
    assert (state.outcomes, state.tick) == (("win",), plans[-1]["end"])


def test_with_nothing_left_to_improve_it_answers_without_searching():
    game = game_on(walled(100, 100), (50, 70), [(50, 45)])
    agent, state, calls = create(), game.start(), []
    while not state.over:
        before = game.steps
        action = agent.act(state.copy(), Budget.of_calls(state, 10_000_000))
        calls.append(game.steps - before)
        state.step(action)
    assert state.outcomes == ("win",)
    assert calls[0] > 0 == sum(calls[len(calls) // 2 :])


def test_a_seed_fixes_the_flight_even_for_an_agent_that_has_played_before():
    agent = create()
    first, other, again = (fly(lake(), agent=agent, seed=seed).digest() for seed in (1, 2, 1))
    assert first == again != other


def test_late_moves_cost_little():
    late = fly(lake(), 50_000, is_late=lambda tick: tick % 40 == 0)
    assert late.outcomes == ("win",)
    assert sum(late.objectives) < 1.1 * sum(fly(lake(), 5000).objectives)


def test_many_late_moves_on_a_small_budget_do_not_lose_the_game():
    assert fly(lake(), is_late=lambda tick: tick % 7 == 0).outcomes == ("win",)


def test_a_set_up_with_no_time_is_made_up_for_in_the_first_moves():
    agent, state = create(), lake().start()
    agent.start(state.copy(), 0, None, Budget.of_seconds(0))
    for _ in range(5):
        state.step(agent.act(state.copy(), Budget.of_seconds(0)))
    while not state.over:
        state.step(agent.act(state.copy(), Budget.of_calls(state, 2000)))
    assert state.outcomes == ("win",)


@pytest.mark.parametrize(
    ("size", "start", "waypoint"),
    [((1, 1), (0, 0), (0, 0)), ((300, 300), (10, 10), (200, 200)), ((2048, 12), (9, 6), (900, 6))],
)
def test_odd_maps_with_open_edges_are_completed(size, start, waypoint):
    assert fly(game_on(ground(*size), start, [waypoint])).outcomes == ("win",)


def test_a_waypoint_out_of_reach_does_not_stop_the_others_from_being_collected():
    pixels = walled(200, 200)
    pixels[:, 100] = Terrain.WALL
    state = fly(game_on(pixels, (50, 100), [(150, 100), (40, 40), (40, 160)], [(160, 40)]))
    assert (state.outcomes, state.scores) == (("loss",), (2,))


@pytest.mark.parametrize("game", ["treasure/concave", "tests/fixtures/corridor.txt"])
def test_other_games_are_refused(game):
    with pytest.raises(AgentError, match="only MO-PTSP maps"):
        fly(fairtick_games.load(game))
