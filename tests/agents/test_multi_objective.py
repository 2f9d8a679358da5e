import itertools

import numpy as np
import pytest
from tests.games.maps import game_on, ground

import fairtick_games
from fairtick import Budget
from fairtick.errors import AgentError
from fairtick.loading import installed_class
from fairtick_agents.multi_objective.planner import plan_route
from fairtick_games.ptsp.engine.layout import Terrain
from fairtick_games.ptsp.navigation import CELL, Navigation

NAMES = ["mo-mcts", "weighted-mcts", "nsga2"]


def create(name, **params):
    return installed_class(name)(**params)


def play(agent, game, weights=None, iterations=100, seed=0, is_late=lambda tick: False):
    """The last state, and the places of the things collected, in order."""
    state, collected = game.start(seed), []
    agent.start(state.copy(), 0, weights, Budget.of_iterations(iterations))
    while not state.over:
        action = agent.act(state.copy(), Budget.of_iterations(iterations))
        state.step("NIL" if is_late(state.tick) else action)
        collected += [(event.x, event.y) for event in state.events]
    return state, collected


def dive(agent, share, seed=0, sea="concave"):
    game = fairtick_games.load(f"treasure/{sea}")
    return play(agent, game, (share, 1 - share), 4500, seed)[0].objectives


@pytest.mark.parametrize("name", ["mo-mcts", "nsga2"])
def test_the_weights_lead_to_each_point_of_the_concave_front(name):
    shares = [1, 0.97, 0.96, 0.95, 0.93, 0.88, 0.78, 0.62, 0.4, 0.1]
    front = [
        (1, 1),
        (3, 2),
        (5, 3),
        (7, 5),
        (8, 8),
        (9, 16),
        (13, 24),
        (14, 50),
        (17, 74),
        (19, 124),
    ]
    for share, point in zip(shares, front, strict=True):
        assert point in (dive(create(name), share, seed) for seed in range(10))


@pytest.mark.parametrize(
    ("name", "params"), [("weighted-mcts", {}), ("mo-mcts", {"choice": "weighted-sum"})]
)
def test_a_weighted_sum_finds_only_the_ends_of_the_concave_front(name, params):
    found = {dive(create(name, **params), share / 10)[1] for share in range(11)}
    assert found == {1, 124}


def test_a_weighted_sum_finds_the_middle_of_the_convex_front():
    assert dive(create("mo-mcts", choice="weighted-sum"), 0.91, sea="convex") == (3, 8.2)


def test_transpositions_let_the_tree_reach_deeper():
    def depth(transpositions):
        agent = create("mo-mcts", transpositions=transpositions)
        agent.act(fairtick_games.load("treasure/concave").start(), Budget.of_iterations(4500))
        return agent.take_figures()["depth"]

    assert depth(True) > 2 * depth(False)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("source", fairtick_games.find("ptsp/*"), ids=lambda source: source.name)
def test_every_bundled_map_is_completed_on_a_planned_route(name, source):
    assert play(create(name), source.load(), iterations=60)[0].outcomes == ("win",)


@pytest.mark.parametrize("name", NAMES)
def test_a_game_of_one_objective_is_played_too(name):
    state, _ = play(create(name), fairtick_games.load("tests/fixtures/corridor.txt"))
    assert state.outcomes == ("win",)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("game", ["ptsp/cave-3", "treasure/concave", "tests/fixtures/race.txt"])
def test_a_budget_of_calls_is_spent_and_not_exceeded(name, game):
    agent, state = create(name), fairtick_games.load(game).start()
    before = state.game.steps
    assert agent.act(state.copy(), Budget.of_calls(state, 500)) in state.game.action_names
    assert 100 < state.game.steps - before <= 500


@pytest.mark.parametrize(
    ("name", "params"), [*((name, {}) for name in NAMES), ("nsga2", {"restart": True})]
)
def test_a_decision_rests_on_all_the_ticks_of_the_macro_action_before_it(name, params):
    agent, state = create(name, **params), fairtick_games.load("ptsp/cave-3").start()
    actions, iterations = [], {}
    for tick in range(46):
        actions.append(agent.act(state.copy(), Budget.of_iterations(50)))
        iterations[tick] = agent.take_figures().get("iterations")
        state.step(actions[-1])
    kept = 50 if params else 750
    assert {tick: n for tick, n in iterations.items() if n} == {1: 50, 16: kept, 31: kept}
    assert actions == ["NIL"] + [actions[start] for start in (1, 16, 31) for _ in range(15)]


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_fixes_the_flight_even_for_an_agent_that_has_played_before(name):
    agent, game = create(name), fairtick_games.load("ptsp/hall-2", max_ticks=200)
    first, other, again = (play(agent, game, seed=seed)[0].digest() for seed in (1, 2, 1))
    assert first == again != other


def test_late_moves_do_not_throw_the_ship_off_course():
    game = fairtick_games.load("ptsp/cave-3")
    state, _ = play(create("mo-mcts"), game, is_late=lambda tick: tick % 7 == 0)
    assert state.outcomes == ("win",)


def test_planning_that_does_not_fit_the_set_up_goes_on_while_the_ship_waits():
    game = fairtick_games.load("ptsp/cave-3")
    agent, state = create("mo-mcts"), game.start()
    agent.start(state.copy(), 0, None, Budget.of_seconds(0))
    assert agent.act(state.copy(), Budget.of_seconds(0)) == "NIL"
    assert (agent.take_figures(), game.steps) == ({}, 0)
    agent.act(state.copy(), Budget.of_iterations(10))
    assert agent.take_figures()["route"] == plan_route(Navigation(game.rules))


def test_a_ship_that_starts_facing_an_edge_turns_before_it_thrusts():
    game = game_on(ground(300, 300), (10, 10), [(200, 200)])
    assert play(create("mo-mcts"), game)[0].outcomes == ("win",)


@pytest.mark.parametrize("route", ["2 0 3 1", [1, 3, 2, 0]])
def test_a_given_route_is_followed(route):
    game = game_on(ground(300, 300), (150, 150), [(60, 60), (240, 60), (60, 240)], [(240, 240)])
    agent = create("mo-mcts", route=route, strict_order=True)
    assert play(agent, game)[1] == [game.rules.pick_ups[stop] for stop in agent.route]


@pytest.mark.parametrize(
    ("params", "weights", "cause"),
    [
        ({"route": [0, 14]}, None, "pick-ups are 0 to 13"),
        ({"route": [0, 2]}, None, "leaves out waypoint 1"),
        ({}, (1, 1), "is not 3 weights"),
        ({"leg_weights": [[0, 0, 0]]}, None, "one above zero"),
    ],
)
def test_settings_that_do_not_fit_the_map_are_refused(params, weights, cause):
    with pytest.raises((AgentError, ValueError), match=cause):
        play(create("mo-mcts", **params), fairtick_games.load("ptsp/cave-3"), weights)


def test_a_weight_on_fuel_saves_fuel_and_the_legs_weights_override_the_matchs():
    game = fairtick_games.load("ptsp/maze-1")
    route = plan_route(Navigation(game.rules), fuel_weight=0)

    def means(weights, **params):
        agent = create("mo-mcts", route=route, **params)
        return np.mean([play(agent, game, weights, seed=n)[0].objectives for n in range(3)], axis=0)

    hasty, thrifty = means((1, 0, 0)), means((0, 1, 0))
    assert thrifty[1] < 0.9 * hasty[1]
    assert (means((1, 0, 0), leg_weights=[(0, 1, 0)] * 10) == thrifty).all()


def test_distances_go_round_a_wall_one_pixel_thick_and_count_lava_as_asked():
    pixels = ground(200, 200)
    pixels[:150, 100], pixels[:, :100] = Terrain.WALL, Terrain.LAVA
    rules = game_on(pixels, (90, 30), [(110, 30), (30, 110)]).rules
    plain, wary = (Navigation(rules, cost).from_start for cost in (1, 3))
    assert plain[30 // CELL, 110 // CELL] == pytest.approx(2 * 125 + 10, rel=0.05)
    assert plain[110 // CELL, 30 // CELL] == pytest.approx(100, rel=0.03)
    assert wary[110 // CELL, 30 // CELL] == pytest.approx(300, rel=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_a_planned_route_is_nearly_the_shortest(seed):
    start, *waypoints = np.random.default_rng(seed).integers(20, 480, (8, 2)).tolist()

    def length(route):
        return np.hypot(*np.diff([start, *(waypoints[stop] for stop in route)], axis=0).T).sum()

    route = plan_route(Navigation(game_on(ground(500, 500), start, waypoints).rules))
    assert sorted(route) == list(range(7))
    assert length(route) <= 1.1 * min(map(length, itertools.permutations(range(7))))


@pytest.mark.parametrize(("fuel_weight", "route"), [(0, [0, 1]), (0.6, [0, 3, 1])])
def test_a_canister_is_planned_only_if_the_tank_has_room_and_fuel_matters(fuel_weight, route):
    game = game_on(ground(900, 200), (20, 50), [(400, 50), (800, 50)], [(90, 50), (600, 150)])
    assert plan_route(Navigation(game.rules), fuel_weight) == route


def test_a_waypoint_out_of_reach_does_not_stop_the_others_from_being_collected():
    pixels = ground(200, 200)
    pixels[:, 100] = Terrain.WALL
    game = game_on(pixels, (50, 100), [(150, 100), (40, 40)], [(160, 40)])
    state, collected = play(create("mo-mcts"), game, iterations=20)
    assert (state.outcomes, collected) == (("loss",), [(40, 40)])
