"""What an agent sees of a VGDL game, and how faithful its copies are."""

import json

import numpy as np
import pytest
from tests.games.sketches import index_of, places, play, sketch

from fairtick_games import Category, Event


@pytest.mark.parametrize(
    ("thing", "category"),
    [
        ("Resource portal=True", Category.RESOURCE),
        ("ResourcePack", Category.RESOURCE),
        ("Door", Category.PORTAL),
        ("SpawnPoint stype=wall portal=True", Category.PORTAL),
        ("SpawnPoint stype=wall", Category.IMMOVABLE),
        ("Bomber stype=wall", Category.NPC),
        ("Passive is_npc=True", Category.NPC),
        ("RandomNPC is_npc=False", Category.MOVABLE),
        ("Passive only_active=True", Category.MOVABLE),
        ("Walker", Category.MOVABLE),
        ("Flicker", Category.MOVABLE),
    ],
)
def test_a_sprite_has_the_first_category_that_fits(tmp_path, thing, category):
    state = sketch(tmp_path, "At", sprites=f"thing > {thing}", mapping="t > thing")
    assert state.sprites(category) == [(index_of(state, "thing"), 10, 0, category, 1)]


def test_a_type_is_listed_whole_under_each_category_of_its_sprites(tmp_path):
    sprites = "avatar > ShootAvatar stype=rock; rock > Passive"
    state = play(sketch(tmp_path, "A  r", sprites=sprites, mapping="r > rock"), "USE")
    rocks = [(30, Category.MOVABLE), (10, Category.FROM_AVATAR)]
    for category in (Category.MOVABLE, Category.FROM_AVATAR):
        assert [(rock.x, rock.category) for rock in state.sprites(category)] == rocks
    assert [rock.x for rock in state.sprites(Category.MOVABLE, near=(0, 0))] == [10, 30]
    assert state.sprites(Category.NPC) == []


def test_the_grid_shows_an_unaligned_sprite_in_both_cells_and_no_hidden_one(tmp_path):
    sprites = "avatar > MovingAvatar speed=0.5 wMult=3; trap > Immovable hidden=True"
    state = sketch(tmp_path, "A t/  w", sprites=sprites, mapping="t > trap")
    assert np.argwhere(state.grid()).tolist() == [[0, 1, 2], [1, 0, 0]]
    assert np.argwhere(play(state, "RIGHT").grid()).tolist() == [[0, 1, 2], [1, 0, 0], [1, 0, 1]]
    assert np.argwhere(play(state, "UP UP").grid()).tolist() == [[0, 1, 2]]


def test_a_hidden_sprite_stays_hidden_in_copies_but_has_events(tmp_path):
    state = sketch(
        tmp_path,
        "At",
        sprites="trap > Immovable hidden=True",
        rules="avatar trap > stepBack",
        mapping="t > trap",
    )
    future = play(state.copy(), "NIL RIGHT")
    assert [sprite[0] for sprite in future.observe()["sprites"]] == [1]
    assert future.events == (Event(1, 2, False, tick=1, active_id=0, passive_id=1, x=0, y=0),)
    assert play(future, "NIL").events == ()


def test_an_observation_is_plain_data_about_the_avatar(tmp_path):
    state = sketch(
        tmp_path,
        "Ahs",
        sprites="avatar > OrientedAvatar healthPoints=3 limitHealthPoints=9\n"
        "herb > Resource; spike > Immovable",
        rules="avatar herb > addHealthPoints value=2; herb avatar > collectResource\n"
        "avatar spike > subtractHealthPoints value=4",
        mapping="h > herb; s > spike",
        endings="Timeout limit=2 win=True",
    )
    seen = play(state, "RIGHT RIGHT").observe()
    assert json.loads(json.dumps(seen)) == seen
    assert seen["avatars"] == [
        {
            "alive": True,
            "type": 1,
            "position": [20, 0],
            "orientation": [1, 0],
            "speed": 1,
            "health": 1,
            "max_health": 5,
            "health_limit": 9,
            "resources": [[2, 1]],
            "actions": ["LEFT", "RIGHT", "DOWN", "UP"],
            "last_action": "RIGHT",
        }
    ]
    ended = play(state, "USE").observe()
    avatar = ended["avatars"][0]
    assert (ended["actions"], avatar["position"], avatar["orientation"]) == ([], [-1, -1], [-1, -1])
    assert (avatar["last_action"], state.scores, state.final_scores) == ("NIL", (0,), (1,))


DUEL = {
    "root": "square_size=10 no_players=2 no_counters=2",
    "sprites": "card > Immovable hidden=False,True\none > HorizontalAvatar\ntwo > MovingAvatar",
    "rules": "card one > killSprite counter=1,0",
    "mapping": "1 > one; 2 > two; c > card",
    "endings": "Timeout limit=2 use_counter=True compare=True",
}


def test_each_player_has_its_own_view_actions_and_last_action(tmp_path):
    state = play(sketch(tmp_path, "2 1 c", **DUEL).copy(), "LEFT+DOWN")
    assert [len(state.observe(seat)["sprites"]) for seat in (0, 1)] == [3, 2]
    assert [avatar["last_action"] for avatar in state.observe()["avatars"]] == ["LEFT", "DOWN"]
    assert state.actions == ("LEFT", "RIGHT", "NIL")
    state.seat = 1
    assert state.copy().actions == ("LEFT", "RIGHT", "DOWN", "UP", "NIL")


def test_a_copy_keeps_the_counters_and_filters_illegal_actions(tmp_path):
    future = play(sketch(tmp_path, "2 1c", **DUEL), "RIGHT+NIL").copy()
    play(future, "UP+NIL NIL+NIL")
    assert (places(future, "one"), future.outcomes) == ([(30, 0)], ("win", "loss"))


def test_looking_ahead_does_not_stop_the_real_avatar_being_carried(tmp_path):
    state = sketch(
        tmp_path,
        "A     ",
        sprites="raft > Missile orientation=RIGHT speed=0.5",
        rules="avatar raft > pullWithIt",
        mapping="A > raft avatar",
    )
    for _ in range(5):
        play(state.copy(), "NIL " * 5)
        state.step("NIL")
    assert places(state, "avatar") == places(state, "raft") == [(20, 0)]


def test_a_copy_leaves_the_trail_that_the_file_names(tmp_path):
    sprites = "avatar > OngoingTurningAvatar spawnBehind=trail; trail > Immovable"
    future = play(sketch(tmp_path, "A   ", sprites=sprites).copy(), "NIL NIL NIL")
    assert (places(future, "trail"), places(future, "wall")) == ([(0, 0), (10, 0)], [])


def test_a_chaser_in_a_copy_follows_the_copy_of_its_target(tmp_path):
    sprites = "hound > PathAltChaser stype1=avatar cooldown=2"
    state = play(sketch(tmp_path, "A    /  h  ", sprites=sprites, mapping="h > hound"), "NIL")
    moves = "RIGHT " * 4 + "NIL " * 7
    assert places(play(state.copy(), moves), "hound") == places(play(state, moves), "hound")
    assert places(state, "hound") == [(40, 0)]
