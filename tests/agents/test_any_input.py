"""Every built-in agent, with any value for each parameter, on games at the edge of what loads."""

import math

import pytest
from tests.agents.quests import create, play, quest
from tests.games.maps import game_on, ground
from tests.support import CORRIDOR, DUEL, fairtick, write_league

import fairtick_agents
import fairtick_games
from fairtick.errors import AgentError
from fairtick.loading import installed_agents, installed_class
from fairtick.parameters import parameters_of
from fairtick_games.treasure.game import Chart, TreasureGame
from fairtick_server.errors import InvalidError
from fairtick_server.leagues.plan import plan_file

each_agent = pytest.mark.parametrize("name", installed_agents())
NEVER_VALID = ["many", {}, -1, math.nan, math.inf, -math.inf, 1e308, [[0, 0, 0]], [[1e308] * 3]]


def test_the_package_exports_every_built_in_agent():
    exported = {getattr(fairtick_agents, name) for name in fairtick_agents.__all__}
    assert exported == set(map(installed_class, installed_agents()))


@each_agent
def test_a_constructor_refuses_what_compiled_code_could_not_bear(name):
    for key, parameter in parameters_of(installed_class(name)).items():
        for value in NEVER_VALID + [True, 10**30] * bool(parameter.range):
            with pytest.raises(AgentError, match=f"parameter '{key}' cannot be"):
                create(name, **{key: value})


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [
        ("mcts", {"depth": 1}, {"depth": 1000}),
        ("olets", {"taboo_length": 0}, {"taboo_length": 256}),
        ("rhea", {"population": 2, "length": 1}, {"population": 1000, "length": 1000}),
        ("portfolio", {"horizon": 1}, {"horizon": 128}),
        ("nsga2", {"population": 2, "depth": 1}, {"population": 256, "depth": 256}),
        ("mo-mcts", {"macro_ticks": 1, "depth": 1}, {"macro_ticks": 1000, "depth": 256}),
    ],
)
def test_a_size_works_up_to_its_bounds_and_no_further(name, least, most):
    game = fairtick_games.load(CORRIDOR, max_ticks=5)
    for params, step in ((least, -1), (most, 1)):
        assert len(play(create(name, **params), game, 3000)[1]) == 5
        for key, bound in params.items():
            with pytest.raises(AgentError, match=f"equal to {bound}"):
                create(name, **{key: bound + step})


@each_agent
def test_an_agent_keeps_to_a_tiny_budget_on_every_kind_of_game(tmp_path, name):
    games = [
        quest(tmp_path, "A", max_ticks=5, endings="Timeout limit=9"),
        fairtick_games.load(DUEL, max_ticks=5),
        TreasureGame(Chart(rows=[[0, None, 1]], max_ticks=5)),
        game_on(ground(1, 1), (0, 0), [(0, 0)]),
        fairtick_games.load("ptsp/cave-3", max_ticks=40),
    ]
    for game in games[3:] if name == "pilot" else games:
        for calls in (1, 10):
            _, moves = play(create(name), game, calls, seat=game.players - 1)
            assert set(moves) <= set(game.action_names)


@pytest.mark.parametrize(
    ("agent", "game", "cause"),
    [
        ("pilot", "treasure/concave", "pilot cannot play treasure/concave: it plays only MO-PTSP"),
        ("nsga2:route=0 99", "ptsp/cave-3", "the route has 99"),
        ("mo-mcts:route=0", "ptsp/cave-3", "leaves out waypoint 1"),
    ],
)
def test_a_league_is_refused_if_an_agent_cannot_play_its_game(tmp_path, agent, game, cause):
    league = write_league(tmp_path, agents=[{"name": agent[:5], "agent": agent}], games=[game])
    with pytest.raises(InvalidError, match=cause):
        plan_file(league)


def test_a_match_is_refused_if_its_agent_cannot_play_the_game():
    assert "it plays only MO-PTSP maps" in fairtick("play", "pilot", CORRIDOR, code=1).stderr
