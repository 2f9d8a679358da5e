"""What a picture tells, in every game."""

import hashlib
import json

import numpy as np
import pytest
from tests.reference import CORPUS, needs_reference

import fairtick_games
from fairtick_games import GameError
from fairtick_games.drawing import draw
from fairtick_games.finder import sources_under
from fairtick_games.forms import FORMS, polygons
from fairtick_games.shapes import Gauge

BUNDLED_GAMES = [*fairtick_games.find("arcade/*"), *fairtick_games.find("duel/*")]


def write_game(folder, sprites, level, rules="avatar wall > stepBack", mapping="b > wall"):
    sections = {"SpriteSet": sprites, "InteractionSet": rules, "LevelMapping": mapping}
    sections["TerminationSet"] = "Timeout limit=50"
    lines = ["BasicGame"]
    for name, body in sections.items():
        lines += [f"  {name}", *(f"    {line}" for line in body.split("; "))]
    (folder / "game.txt").write_text("\n".join(lines))
    (folder / "game_lvl0.txt").write_text(level.replace("/", "\n"))
    return fairtick_games.load(folder / "game.txt")


def forms_of(game):
    return {costume.name: costume.form for costume in game.costumes()}


def assert_legible(game):
    drawings = [polygons(each.form, "#808080") for each in game.costumes()]
    assert len(set(drawings)) == len(drawings), game
    state = game.start()
    assert {shape.form.split()[0] for shape in state.shapes()} <= set(FORMS)
    assert sum(shape.form == "halo" for shape in state.shapes()) == game.players, game


@pytest.mark.parametrize("source", BUNDLED_GAMES, ids=lambda each: each.name)
def test_the_types_of_a_bundled_game_differ_without_their_colours(source):
    assert_legible(source.load(4))
    assert forms_of(source.load(4))["wall"] == "brick"
    assert source.summary().endswith(".")


@needs_reference
def test_so_do_those_of_the_corpus():
    games = []
    for source in sources_under(CORPUS):
        try:
            games.append(source.load(source.levels[0]))
        except GameError:
            continue
    assert len(games) > 150
    for game in games:
        assert_legible(game)


def test_whatever_stops_the_avatar_is_a_wall_and_inert_ground_is_left_out_of_the_key(tmp_path):
    sprites = "zzz > Immovable hidden=True; qqq > Immovable; giant > RandomNPC; redant > RandomNPC"
    game = write_game(
        tmp_path,
        f"{sprites}; avatar > MovingAvatar",
        "qqqqq/qAgaq/qqqqq",
        "avatar qqq > stepBack",
        "q > qqq; A > zzz avatar; g > zzz giant; a > zzz redant",
    )
    assert forms_of(game) == {"avatar": "hero", "qqq": "brick", "giant": "ghost", "redant": "bug"}


def test_the_avatar_and_what_it_fires_show_where_they_face(tmp_path):
    sprites = "shot > Missile speed=0.1; avatar > ShootAvatar stype=shot"
    state = write_game(tmp_path, sprites, "bbbbb/b   b/b A b/b   b/bbbbb").start()
    for action in ("UP", "USE", "LEFT", "USE", "DOWN"):
        state.step(action)
    angles = [(shape.form, shape.angle) for shape in state.shapes() if shape.angle]
    assert angles == [("dart", 270), ("dart", 180), ("pointer", 90)]


def test_health_and_resources_are_bars_and_gauges(tmp_path):
    game = write_game(
        tmp_path,
        "gold > Resource limit=4; ogre > Immovable healthPoints=5; "
        "avatar > MovingAvatar healthPoints=10",
        "Ago",
        "gold avatar > collectResource; avatar ogre > subtractHealthPoints value=5; "
        "ogre avatar > subtractHealthPoints value=1",
        "g > gold; o > ogre",
    )
    state = game.start()
    state.step("RIGHT")
    state.step("RIGHT")
    assert state.gauges(0) == [Gauge("health", 5, 10), Gauge("gold", 1, 4)]
    assert [bar.width for bar in state.layers()[-1]] == [0.8, 0.5, 0.25]


def test_a_picture_does_not_depend_on_what_was_drawn_before():
    def after(ticks, game):
        state = game.start(3)
        for tick in range(ticks):
            state.step("USE" if tick % 2 else "LEFT")
        return np.array(draw(state))

    used = fairtick_games.load("arcade/hailstorm")
    assert (after(20, used) != after(9, used)).any()
    assert (after(20, used) == after(20, fairtick_games.load("arcade/hailstorm"))).all()


def test_looks_stay_as_they_are_in_the_fingerprints_of_stored_runs():
    names = ("arcade/boomerang", "arcade/orchard", "ptsp/cave-3", "treasure/concave")
    looks = [look.model_dump() for name in names for look in fairtick_games.load(name).legend]
    assert hashlib.sha256(json.dumps(looks).encode()).hexdigest()[:16] == "8b554ae9e5e62fdc"
