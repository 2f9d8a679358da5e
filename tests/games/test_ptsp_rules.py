import json
import lzma
import random

import numpy as np
import pytest
from tests.games.maps import game_on, ground
from tests.reference import REFERENCE, needs_reference, reference_files

import fairtick_games
from fairtick_games import bench
from fairtick_games.drawing import draw
from fairtick_games.ptsp.engine.layout import NEAR_PICK_UP, NEAR_WALL, Terrain

OUTCOMES = {"completed": "win", "timeout": "loss", "destroyed": "loss", "unfinished": None}


def row_of(state, columns):
    seen = state.observe() | {"time": state.tick}
    for name in ("waypoints", "canisters"):
        seen[name] = sum(each["collected"] << index for index, each in enumerate(seen[name]))
    return [seen[name] for name in columns]


@needs_reference
@pytest.mark.parametrize("path", reference_files("ptsp/traces/*.jsonl.xz"))
def test_every_row_of_the_originals_traces_is_matched_exactly(path):
    with lzma.open(path) as lines:
        traces = list(map(json.loads, lines))
    loaded = fairtick_games.load(REFERENCE / "ptsp/maps" / traces[0]["map"])
    game = fairtick_games.from_definition(json.loads(json.dumps(loaded.definition())))
    for trace in traces:
        state, result = game.start(), trace["result"]
        assert row_of(state, trace["columns"]) == trace["states"][0]
        for action, row in zip(trace["actions"], trace["states"][1:], strict=True):
            state.step(int(action))
            assert row_of(state, trace["columns"]) == row, trace["name"]
        assert state.objectives == (result["time"], result["fuel_used"], result["damage"])
        assert state.outcomes == (OUTCOMES[trace["outcome"]],)
        assert state.scores == (result["waypoints"],)


@pytest.mark.parametrize("seed", range(40))
def test_skipping_scans_far_from_things_changes_nothing(seed):
    """On random maps, down to a single pixel, with open edges and things inside walls."""
    chance = random.Random(seed)
    width, height = (chance.choice([1, 3, 12, 60, 90, 140]) for _ in range(2))

    def place():
        return chance.randrange(width), chance.randrange(height)

    pixels = ground(width, height)
    for _ in range(8):
        x, y = place()
        pixels[y : y + chance.randint(1, 20), x : x + chance.randint(1, 20)] = chance.randrange(5)
    places = place(), [place() for _ in range(12)], [place() for _ in range(12)]
    quick, thorough = game_on(pixels, *places).start(), game_on(pixels, *places).start()
    np.frombuffer(thorough.game.model.pixels, np.uint8, pixels.size)[:] |= NEAR_WALL | NEAR_PICK_UP
    while not quick.over:
        if quick.tick % 25 == 0:
            action = chance.choice([0, 1, 2, 3, 3, 3, 4, 5])
        quick.step(action)
        thorough.step(action)
        assert quick.digest() == thorough.digest()


@pytest.mark.parametrize(
    ("terrain", "damage", "speed_kept"),
    [(Terrain.WALL, 10, 0.25), (Terrain.DAMAGING_WALL, 30, 0.1), (Terrain.ELASTIC_WALL, 0, 0.9)],
)
def test_each_kind_of_wall_turns_the_ship_back_in_its_own_way(terrain, damage, speed_kept):
    pixels = ground(60, 60)
    pixels[:5] = terrain
    state = game_on(pixels, (30, 50), [(5, 55)]).start()
    while not state.ship.collided:
        before = state.ship
        state.step("THRUST")
    ship = state.ship
    assert (ship.y, ship.vy, ship.damage) == (before.y, -before.vy * speed_kept, damage)


@pytest.mark.parametrize(("waypoints", "ticks"), [(10, 800), (30, 700), (40, 550), (50, 400)])
def test_the_timer_depends_on_the_number_of_waypoints(waypoints, ticks):
    state = game_on(ground(60, 60), (30, 50), [(x, 5) for x in range(waypoints)]).start()
    while not state.over:
        state.step("NIL")
    assert (state.objectives, state.outcomes) == ((ticks, 0, 0), ("loss",))


def test_pick_ups_are_events_and_the_last_waypoint_wins():
    state, events = game_on(ground(60, 200), (30, 190), [(30, 20)], [(30, 90)]).start(), []
    while not state.over:
        state.step("THRUST")
        events += [(state.game.legend[each.passive_type].name, each.y) for each in state.events]
    assert events == [("canister", 90), ("waypoint", 20)]
    assert (state.outcomes, state.objectives[1]) == (("win",), 0)


def test_a_picture_has_each_terrain_just_where_the_map_has_it():
    pixels = np.random.default_rng(1).integers(0, 5, (8, 10), np.uint8).repeat(5, 0).repeat(4, 1)
    picture = np.array(draw(game_on(pixels, (2, 2), [(3, 3)]).start()))[15:]
    colours = [np.unique(picture[pixels[15:] == terrain], axis=0) for terrain in Terrain]
    assert len(np.unique(np.concatenate(colours), axis=0)) == sum(map(len, colours)) == 5


def test_the_benchmark_flies_eight_actions_of_fifteen_ticks():
    speed = bench.measure(game_on(ground(300, 300), (150, 280), [(150, 20)]))
    assert 90 < speed.mean_rollout_length <= 120


def test_a_measurement_whose_time_is_up_at_once_still_has_a_rollout():
    state = game_on(ground(300, 300), (150, 280), [(150, 20)]).start()
    assert 0 < bench.measure_from(state, seconds=0).mean_rollout_length <= 120
