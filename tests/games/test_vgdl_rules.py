"""Rules that no recording exercises, written from the specification. A block is 10 pixels."""

import math

import pytest
from tests.games.sketches import index_of, places, play, sketch

NOTHING_MOVES = ["Conveyor orientation=RIGHT speed=1", "SpriteProducer", "ResourcePack speed=1"]


@pytest.mark.parametrize(
    ("thing", "ticks", "after"),
    [
        *[(thing, 5, [(10, 0)]) for thing in NOTHING_MOVES],
        ("ErraticMissile orientation=RIGHT", 3, [(30, 0)]),  # its first tick only makes it ready
        ("Missile orientation=RIGHT speed=-1", 3, [(30, 0)]),
        ("Missile orientation=RIGHT only_active=True", 3, [(10, 0)]),
        ("Missile orientation=RIGHT speed=0.29 cooldown=2", 4, [(14, 0)]),
        ("Passive timeToLive=2", 2, [(10, 0)]),
        ("Passive timeToLive=2", 3, []),
        ("RandomNPC stationary=True", 5, [(10, 0)]),
        ("RandomNPC cons=3", 3, [(10, 0)]),
        ("AlternateChaser stype1=goal stype2=avatar", 2, [(30, 0)]),
        ("AlternateChaser stype1=goal,goal fleeing=True", 2, [(30, 0)]),
        ("RandomAltChaser stype1=goal epsilon=0", 3, [(40, 0)]),
    ],
)
def test_a_class_moves_as_specified(tmp_path, thing, ticks, after):
    sprites = f"thing > {thing}; goal > Immovable"
    state = sketch(tmp_path, "At   g", sprites=sprites, mapping="t > thing; g > goal")
    assert places(play(state, "NIL " * ticks), "thing") == after


def test_a_chaser_with_epsilon_one_ignores_its_target(tmp_path):
    sprites = "thing > RandomAltChaser stype1=avatar epsilon=1"
    root = sketch(tmp_path, "A   t", sprites=sprites, mapping="t > thing")
    reached = {places(play(root.copy(), "NIL"), "thing")[0] for _ in range(60)}
    assert reached == {(30, 0), (50, 0), (40, 10), (40, -10)}


def test_an_alternate_chaser_draws_among_several_targets(tmp_path):
    sprites = "thing > AlternateChaser stype1=avatar,goal; goal > Immovable"
    root = sketch(tmp_path, "A t g", sprites=sprites, mapping="t > thing; g > goal")
    assert {places(play(root.copy(), "NIL"), "thing")[0] for _ in range(40)} == {(10, 0), (30, 0)}


def test_an_inertial_npc_gathers_speed_in_pixels(tmp_path):
    state = sketch(tmp_path, "A t", sprites="thing > RandomInertial cons=50", mapping="t > thing")
    play(state, "NIL " * 51)  # the repeats of standing still, and the first draw
    (x, y), *_ = places(play(state, "NIL NIL NIL"), "thing")
    assert abs(x - 20) + abs(y) == 1 + 2 + 3


def test_a_null_avatar_only_waits(tmp_path):
    state = sketch(tmp_path, " A ", sprites="avatar > NullAvatar")
    assert state.actions == ("NIL",)
    assert places(play(state, "LEFT UP USE"), "avatar") == [(10, 0)]


@pytest.mark.parametrize(("probability", "hops"), [(1, True), (0, False)])
def test_a_walker_jumper_hops_off_solid_ground(tmp_path, probability, hops):
    state = sketch(
        tmp_path,
        "Aj /   /www",
        sprites="jumper > WalkerJumper physicstype=CONT gravity=1 orientation=DOWN jump_strength=4 "
        f"probability={probability}",
        rules="jumper wall > wallStop",
        mapping="j > jumper",
    )
    heights = [places(play(state, "NIL"), "jumper")[0][1] for _ in range(20)]
    landing = heights.index(10)
    assert (min(heights[landing:]) <= 5) == hops
    assert max(heights) == 10


def test_half_speed_halves_it_at_each_contact(tmp_path):
    state = sketch(
        tmp_path,
        "Am  ",
        sprites="mud > Immovable",
        rules="avatar mud > halfSpeed",
        mapping="m > mud",
    )
    assert places(play(state, "RIGHT RIGHT RIGHT"), "avatar") == [(10 + 5 + 2, 0)]


def test_water_lowers_gravity(tmp_path):
    def speed_after_falling(rule):
        sprites = "avatar > MovingAvatar physicstype=CONT gravity=1; sea > Immovable hMult=20"
        state = sketch(tmp_path, "A", sprites=sprites, rules=rule, mapping="A > sea avatar")
        return play(state, "DOWN NIL NIL NIL").avatar()["speed"]

    assert speed_after_falling("") == pytest.approx(1 + 3 * 1)
    assert speed_after_falling("avatar sea > waterPhysics") == pytest.approx(1 + 3 * 0.2)


@pytest.mark.parametrize(
    ("level", "moves", "foes", "alive"),
    [("A/f", "DOWN", 0, True), ("f/A", "UP", 1, False), ("Af", "RIGHT", 1, False)],
)
def test_a_foe_dies_only_from_above_and_then_does_no_harm(tmp_path, level, moves, foes, alive):
    rules = "foe avatar > killIfFromAbove scoreChange=3; avatar foe > killIfAlive"
    state = sketch(tmp_path, level, sprites="foe > Immovable", rules=rules, mapping="f > foe")
    play(state, moves)
    assert (len(places(state, "foe")), state.avatar()["alive"]) == (foes, alive)
    assert state.scores == (3 * (1 - foes),)


GEMS = "gem > Immovable\n  red >\n  blue >\nprize > Immovable\nblank > Immovable\nlever > Immovable"
GEM_MAPPING = "r > red; b > blue; l > lever"


@pytest.mark.parametrize(("level", "over"), [("Arb", True), ("Arr", False), ("Arbb", False)])
def test_an_ending_can_count_populated_subtypes(tmp_path, level, over):
    ending = "MultiSpriteCounterSubTypes stype1=gem limit=2 subTypesNum=2 win=True"
    state = sketch(tmp_path, level, sprites=GEMS, mapping=GEM_MAPPING, endings=ending)
    assert play(state, "NIL").outcomes == ("win" if over else None,)


@pytest.mark.parametrize(
    ("level", "made", "score"), [("Alrb", "prize", 5), ("Alrr", "blank", 0), ("Alrbb", "blank", 0)]
)
def test_a_spawn_can_count_populated_subtypes(tmp_path, level, made, score):
    rule = (
        "lever avatar > spawnIfCounterSubTypes stype=prize estype=blank stypeCount=gem limit=2 "
        "subTypesNum=1 scoreChange=5"
    )
    state = play(sketch(tmp_path, level, sprites=GEMS, rules=rule, mapping=GEM_MAPPING), "RIGHT")
    assert (places(state, made), state.scores) == ([(10, 0)], (score,))


def test_a_resource_pack_has_no_room_to_be_collected_into(tmp_path):
    rule = "pack avatar > collectResource scoreChange=1"
    state = sketch(tmp_path, "Ap", sprites="pack > ResourcePack", rules=rule, mapping="p > pack")
    assert (places(play(state, "RIGHT"), "pack"), state.scores) == ([(10, 0)], (0,))


def test_a_price_is_taken_from_the_other_sprite(tmp_path):
    state = sketch(
        tmp_path,
        "Acdd",
        sprites="coin > Resource value=3 limit=9; door > Door",
        rules="coin avatar > collectResource\n"
        "door avatar > killIfOtherHasMore resource=coin limit=2 subtract=True",
        mapping="c > coin; d > door",
    )
    play(state, "RIGHT RIGHT RIGHT")
    assert places(state, "door") == [(30, 0)]
    assert state.avatar()["resources"] == [[index_of(state, "coin"), 1]]


def test_wrapping_round_keeps_an_offset(tmp_path):
    sprites, rule = "shot > Missile orientation=LEFT", "shot EOS > wrapAround offset=0.5"
    state = sketch(tmp_path, "s   A", sprites=sprites, rules=rule, mapping="s > shot")
    assert places(play(state, "NIL NIL"), "shot") == [(35, 0)]


def test_the_widest_bounce_off_a_bat_can_be_set(tmp_path):
    state = sketch(
        tmp_path,
        "A/ /b",
        sprites="avatar > MissileAvatar physicstype=CONT orientation=DOWN speed=6\n"
        "bat > Immovable wMult=2",
        rules="avatar bat > bounceDirection maxBounceAngleDeg=40",
        mapping="b > bat",
    )
    angle = math.radians(-20)  # halfway from the bat's middle to its left end
    facing = play(state, "NIL NIL NIL").avatar()["orientation"]
    assert facing == pytest.approx([math.sin(angle), -math.cos(angle)])


@pytest.mark.parametrize("rule", ["avatar EOS > killBoth", "avatar TIME > bounceForward"])
def test_an_effect_that_lacks_its_second_sprite_only_pays(tmp_path, rule):
    state = play(sketch(tmp_path, "A", rules=f"{rule} scoreChange=2"), "LEFT")
    assert (state.avatar()["alive"], state.scores) == (True, (2,))


def test_a_timer_on_an_unknown_type_runs_without_a_sprite(tmp_path):
    rule = "nobody TIME > killAll stype=wall timer=2 nextExecution=2"
    state = sketch(tmp_path, "Aw", rules=rule)
    assert [len(places(play(state, "NIL"), "wall")) for _ in range(3)] == [1, 1, 0]


def test_a_scheduled_wound_finds_its_victim_by_type(tmp_path):
    rule = "avatar wall > addTimer timer=2 ftype=subtractHealthPoints stype=avatar value=2"
    state = sketch(tmp_path, "Aw ", sprites="avatar > MovingAvatar healthPoints=5", rules=rule)
    assert [play(state, "RIGHT").avatar()["health"] for _ in range(4)] == [5, 5, 3, 3]


@pytest.mark.parametrize("effect", ["stepBack", "wallBounce", "wallReverse"])
def test_every_kind_of_effect_changes_the_counters(tmp_path, effect):
    state = sketch(
        tmp_path,
        "Aw",
        root="square_size=10 no_counters=2",
        rules=f"avatar wall > {effect} counter=1,0",
        endings="Timeout limit=0 use_counter=True compare=True",
    )
    assert play(state, "RIGHT").outcomes == ("win",)


def test_the_tick_limit_is_a_loss_after_2001_ticks(tmp_path):
    state = play(sketch(tmp_path, "A", endings="SpriteCounter stype=avatar"), "NIL " * 2005)
    assert (state.tick, state.outcomes) == (2001, ("loss",))


def test_creation_stops_at_the_sprite_cap(tmp_path):
    sprites, rule = "cell > Immovable", "cell TIME > spawn stype=spore timer=1 repeating=True"
    rule += "\nspore TIME > transformTo stype=cell timer=1 repeating=True"
    state = sketch(
        tmp_path, "Ac", sprites=f"{sprites}; spore > Immovable", rules=rule, mapping="c > cell"
    )
    assert len(play(state, "NIL " * 80).board()) == 10_001
    assert not state.over


def test_a_tick_with_too_much_to_do_ends_the_game_and_spoils_no_other_state(tmp_path):
    sprites, rule = "cell > Immovable", "cell cell > cloneSprite"
    state = sketch(tmp_path, "Ac", sprites=sprites, rules=rule, mapping="c > cell cell")
    first, second = state.copy(seed=1), state.copy(seed=1)
    before = play(first, "NIL NIL").digest()
    play(state, "NIL " * 10)
    assert (state.overloaded, state.outcomes) == (True, ("loss",))
    assert play(second, "NIL NIL").digest() == before


def test_a_crowd_that_does_not_collide_with_itself_is_no_overload(tmp_path):
    state = sketch(
        tmp_path,
        "Anbbbbbbbb",
        sprites="nest > SpawnPoint stype=ant; ant > RandomNPC speed=0.1; bird > RandomNPC cons=99",
        rules="ant bird > stepBack",
        mapping="n > " + "nest " * 200 + "; b > bird",
    )
    assert len(places(play(state, "NIL " * 50), "ant")) > 9000
    assert not state.over
