"""The paper's reward, on flights straight up an empty map."""

import ctypes

import pytest
from tests.games.maps import game_on, ground

from fairtick_agents.multi_objective.judges import route_judge
from fairtick_agents.pareto.layout import Question
from fairtick_agents.pareto.route_reward import judge_flight
from fairtick_games.ptsp.engine.layout import Terrain
from fairtick_games.ptsp.navigation import Navigation

LEG_WEIGHTS = [(1, 0, 0), (0, 1, 0)]


class Flight:
    """From y = 602, over lava, to waypoints at y = 402 and y = 202."""

    def __init__(self, route=(0, 1), strict_order=False, wall=None):
        pixels = ground(100, 650)
        pixels[500:] = Terrain.LAVA
        pixels[560:564, 40:60] = wall or Terrain.LAVA
        self.state = game_on(pixels, (50, 602), [(50, 402), (50, 202)]).start()
        self._navigation = Navigation(self.state.game.rules)
        self.judge = route_judge(self._navigation, route, LEG_WEIGHTS)
        self.judge.horizon, self.judge.strict_order = 120, strict_order
        self.ask(Question.BEGIN)

    def ask(self, question):
        self.state.digest()  # which puts this state into the model
        return judge_flight.load()(self.judge, question, ctypes.addressof(self.state.game.model), 0)

    def fly(self, until, action="THRUST"):
        while not (self.state.over or until(self.state.ship)):
            self.state.step(action)
        self.ask(Question.REWARD)
        return self.judge.reward.values[:]


@pytest.mark.parametrize(("root_y", "share"), [(602, 0.25), (550, 0.75)])
@pytest.mark.parametrize("end_y", [480, 300])
def test_progress_is_mixed_into_fuel_and_by_the_roots_speed_into_damage(root_y, share, end_y):
    flight = Flight()
    flight.fly(lambda ship: ship.y <= root_y)
    flight.ask(Question.BEGIN)
    reward, ship = flight.fly(lambda ship: ship.y < end_y), flight.state.ship
    assert reward[0] == pytest.approx(3 - 2 * (ship.y - 202) / 400, abs=0.005)
    assert reward[1] == pytest.approx(0.66 * ship.fuel / 5000 + 0.34 * reward[0])
    assert reward[2] == pytest.approx(share * (1 - ship.damage / 5000) + (1 - share) * reward[0])


def test_completing_sooner_is_better_and_the_weights_are_those_of_the_roots_leg():
    flight = Flight()
    assert tuple(flight.judge.weights.values) == LEG_WEIGHTS[0]
    flight.fly(lambda ship: ship.y < 300)
    flight.ask(Question.BEGIN)
    assert tuple(flight.judge.weights.values) == LEG_WEIGHTS[1]
    root_tick = flight.state.tick
    assert flight.fly(lambda ship: False)[0] == 4 - (flight.state.tick - root_tick) / 120


def test_a_loss_fails():
    assert Flight().fly(lambda ship: False, "NIL") == [-2] * 3


def test_a_pick_up_out_of_strict_order_fails_only_until_the_root_has_it():
    assert Flight(route=(1, 0)).fly(lambda ship: ship.waypoints)[0] > 1
    flight = Flight(route=(1, 0), strict_order=True)
    assert flight.fly(lambda ship: ship.waypoints) == [-2] * 3
    flight.ask(Question.BEGIN)
    assert flight.fly(lambda ship: ship.y < 300)[0] > 1


@pytest.mark.parametrize(("wall", "hopeless"), [(Terrain.DAMAGING_WALL, 1), (Terrain.WALL, 0)])
def test_ending_on_a_damaging_wall_is_hopeless(wall, hopeless):
    flight = Flight(wall=wall)
    flight.fly(lambda ship: ship.collided)
    assert flight.ask(Question.IS_HOPELESS) == hopeless


def test_stalling_is_hopeless_unless_the_root_is_at_rest():
    flight = Flight()
    assert not flight.ask(Question.IS_HOPELESS)
    flight.fly(lambda ship: ship.vy < -0.1)
    flight.ask(Question.BEGIN)
    flight.fly(lambda ship: ship.vy > -0.01, "NIL")
    assert flight.ask(Question.IS_HOPELESS)
