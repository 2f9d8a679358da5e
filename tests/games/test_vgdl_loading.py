"""Files as people write them: what plays, what is warned of, and what is refused."""

import pytest
from tests.games.sketches import game_text, places, play, write_game

import fairtick_games
from fairtick_games import GameError

GAME = """\
BasicGame square_size=10
  SpriteSet
    coin > Resource
    foe > Chaser stype=avatar cooldown=3
    avatar > MovingAvatar
  LevelMapping
    c > coin
    f > foe
  InteractionSet
    avatar wall > stepBack
    coin avatar > killSprite scoreChange=1
  TerminationSet
    SpriteCounter stype=coin win=True
"""
LEVEL = "wwwwww\nwAccfw\nwwwwww\n"


def course(path):
    state = fairtick_games.load(path).start(3)
    return [play(state, action).digest() for action in ("UP", "RIGHT", "NIL", "RIGHT")]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.rstrip("\n"),
        lambda text: "\n\n" + text,
        lambda text: text.replace("  Level", "####\n\n  # señal\n  Level"),
        lambda text: text.replace("True", "TRUE  # so it is won"),
    ],
)
def test_a_file_plays_the_same_however_it_was_saved(tmp_path, save):
    clean = course(write_game(tmp_path, GAME, LEVEL))
    path = write_game(tmp_path, save(GAME), save(LEVEL), "saved")
    assert (course(path), fairtick_games.check(path)) == (clean, [])


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("scoreChange=1", "scoreChange = -1", 11, "write 'killSprite scoreChange=-1'"),
        ("scoreChange=1", "scoreChange =1", 11, "write 'killSprite scoreChange=1'"),
        ("scoreChange=1", "scoreChange=", 11, "give the parameter a value"),
        ("killSprite", "killSprit", 11, "did you mean 'killSprite'"),
        ("killSprite", "killIfHasMore resource=null limit=0", 11, "use the plain effect"),
        ("killSprite", "transformTo", 11, "transformTo needs stype=TYPE"),
        ("killSprite", "transformTo stype=fo", 11, "did you mean 'foe'"),
        ("killSprite", "changeResource resource=mana", 11, "no sprite type 'mana'"),
        ("killSprite", "addTimer timer=3", 11, "needs ftype"),
        ("coin avatar >", "coin avatr >", 11, "did you mean 'avatar'"),
        ("coin avatar >", "coins EOS >", 11, "did you mean 'coin'"),
        ("coin avatar >", "coin >", 11, "reads 'first second > effect'"),
        ("avatar > kill", "avatar >kill", 11, "with spaces round '>'"),
        ("coin avatar > killSprite", "coin TIME > killSprite repeating=True", 11, "timer=1"),
        ("coin avatar > killSprite", "coin TIME > cloneSprite", 11, "creates that very type"),
        ("    coin avatar", "      coin avatar", 11, "deeper than line 10"),
        ("    coin avatar", "coin avatar", 11, "indent it deeper than BasicGame"),
        ("Chaser", "SmartChaser", 4, "no sprite class 'SmartChaser'"),
        ("Chaser stype=avatar", "Chaser stype=hero", 4, "no sprite type 'hero'"),
        ("Chaser stype=avatar", "Chaser", 4, "needs stype=TYPE"),
        ("Chaser stype=avatar", "Spreader", 4, "creates its own type"),
        ("Chaser stype=avatar", "", 4, "'foe' has no class"),
        ("foe > Chaser", "foe Chaser", 4, "write 'name > Class'"),
        ("cooldown=3", "wMult=0", 4, "wMult is out of range"),
        ("cooldown=3", "speed=1e999", 4, "speed is out of range"),
        ("c > coin", "c > con", 7, "did you mean 'coin'"),
        ("c > coin", "c coin", 7, "write 'c > coin'"),
        ("InteractionSet", "InteractionSet:", 9, "did you mean 'InteractionSet'"),
        ("SpriteCounter", "SpriteCount", 13, "did you mean 'SpriteCounter'"),
        ("stype=coin", "stype=gold", 13, "no sprite type 'gold'"),
        ("coin", "GOLD", 13, "SpriteCounter needs stype=TYPE"),
        ("BasicGame", "```\nBasicGame", 1, "starts with BasicGame"),
        ("square_size=10", "no_players=3", 1, "no_players is out of range"),
    ],
)
def test_a_rule_that_gvgai_would_lose_is_refused_with_its_place(tmp_path, old, new, line, message):
    path = write_game(tmp_path, GAME.replace(old, new), LEVEL)
    with pytest.raises(GameError) as refusal:
        fairtick_games.load(path)
    assert f"{path}:{line}: error: " in str(refusal.value)
    assert message in str(refusal.value)
    assert set(refusal.value.findings) <= set(fairtick_games.check(path))


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("cooldown=3", "cooldown=3 colour=RED", 4, "did you mean 'color'"),
        ("cooldown=3", "cooldown=3 speed=fast", 4, "it must be a number"),
        ("Resource", "Resource limit=2.0", 3, "it must be a whole number"),
        ("Resource", "Door Resource", 3, "the last word is the class"),
        ("coin > Resource", "item > Resource\n      coin > Door", 4, "an ancestor's class wins"),
        ("    avatar >", "    ghost > Phantom\n    avatar >", 5, "no sprite class 'Phantom'"),
        ("    avatar >", "    coin > Resource\n    avatar >", 5, "replaces the 'coin' of line 3"),
        ("    coin avatar", "  \t coin avatar", 11, "a tab counts as one space"),
        ("  ", "\t", 2, "a tab counts as one space"),
        ("    coin avatar", "   coin avatar", 11, "sibling of line 10"),
        ("killSprite", "stepBack killSprite", 11, "only the last effect runs"),
        ("killSprite", "killSprite counter=1", 11, "a list with a comma"),
        ("stepBack", "stepBack scoreChange=0.5", 10, "counts as 0"),
        ("stepBack", "stepBack scoreChange=0,5", 10, "is for a second player"),
        ("cooldown=3", "cooldown=3 speed=0,5", 4, "with a point for decimals"),
        ("f > foe", "f > foe\n    z > zombie", 9, "no sprite type 'zombie'"),
        ("win=True", "win=True,Flase", 13, "'Flase' in win counts as False"),
    ],
)
def test_a_trap_that_gvgai_plays_through_is_played_and_warned_of(tmp_path, old, new, line, message):
    path = write_game(tmp_path, GAME.replace(old, new), LEVEL)
    (finding,) = fairtick_games.check(path)
    assert (finding.severity, finding.line) == ("warning", line)
    assert message in finding.message
    assert play(fairtick_games.load(path).start(), "UP RIGHT RIGHT").scores == (2,)


def test_ragged_rows_are_cut_or_padded_and_unmapped_cells_get_one_warning(tmp_path):
    path = write_game(tmp_path, GAME, "A.c\n..?cc\n.\n" + "...\n" * 20)
    assert [(each.line, each.message[:18]) for each in fairtick_games.check(path)] == [
        (1, "unmapped character"),
        (2, "this row is cut to"),
        (3, "this row is padded"),
    ]
    state = play(fairtick_games.load(path).start(), "NIL NIL")
    assert (state.game.size, places(state, "coin"), state.over) == ((3, 23), [(20, 0)], False)


@pytest.mark.parametrize(
    ("level", "size", "line"),
    [
        ("Ac\n\n", (2, 2), 2),
        ("Ac\n  \n", (2, 2), 2),
        ("Ac \nww \n", (3, 2), 1),
        (" Ac\n ww\n", (3, 2), 1),
    ],
)
def test_blanks_round_a_level_count_as_in_gvgai_and_are_warned_of(
    tmp_path, caplog, level, size, line
):
    path = write_game(tmp_path, GAME, level)
    assert fairtick_games.load(path).size == size
    (finding,) = fairtick_games.check(path)
    assert (finding.line, caplog.messages) == (line, [str(finding)])


def test_loading_tells_of_a_files_first_traps_once_unless_it_is_of_the_corpus(tmp_path, caplog):
    path = write_game(tmp_path, GAME.replace("cooldown=3", "a=1 b=1 c=1 d=1 e=1"), LEVEL)
    fairtick_games.import_games(tmp_path, name="gvgai")
    for name in (path, path, "gvgai/game"):
        fairtick_games.load(name)
    (message,) = caplog.messages
    assert message.splitlines()[2:] == [
        f"{path}:4: warning: Chaser ignores the parameter 'c'",
        "and 2 more, which 'fairtick games check' lists",
    ]


def test_another_encoding_is_warned_of_only_where_it_matters(tmp_path):
    path = write_game(tmp_path, "", LEVEL)
    path.write_bytes(GAME.replace("c > coin", "c > coin # pièce\n    é > coin").encode("cp1252"))
    (finding,) = fairtick_games.check(path)
    assert (finding.line, "save the file as UTF-8" in finding.message) == (8, True)


def test_a_generated_level_brings_the_whole_of_its_mapping(tmp_path):
    level = "LevelMapping\n    a > avatar\n    # > coin wall\nLevelDescription\na#w\n#Ac\n\n\n"
    state = fairtick_games.load(write_game(tmp_path, GAME, level)).start()
    assert state.game.size == (3, 2)
    assert state.board() == [(1, 0, 0), (2, 10, 0), (0, 10, 0), (2, 0, 10), (0, 0, 10)]


def test_surplus_avatars_are_left_out(tmp_path):
    state = fairtick_games.load(write_game(tmp_path, GAME, "cAA")).start()
    assert places(state, "avatar") == [(10, 0)]


def nested(depth):
    return "\n".join(" " * level + f"t{level} > Passive" for level in range(depth))


def types(count):
    return "all > Passive\n" + "\n".join(f"  t{index} >" for index in range(count))


@pytest.mark.parametrize(
    ("text", "level", "message"),
    [
        (GAME, "www", "places 0 avatar"),
        (GAME, "", "the first row sets the level's width"),
        (GAME, "A" + "w" * 1000, "1,000 cells a side"),
        (GAME, "A" + (" " * 300 + "\n") * 300, "50,000 in all"),
        (GAME, "A" + ("w" * 101 + "\n") * 101, "10,000 sprites"),
        (GAME, "LevelMapping\nc >" + " wall" * 9999 + "\nLevelDescription\nc", "300 words"),
        (GAME + "#" * 2**20, "A", "1,048,576 characters"),
        (GAME.replace("foe", "f" * 2001), "A", "2,000 characters"),
        (GAME + "    Timeout\n" * 5000, "A", "5,000 lines"),
        (GAME + "    Timeout\n" * 64, "A", "64 terminations"),
        (GAME.encode("utf-16-le").decode("latin-1"), "A", "save the file as UTF-8"),
        (game_text(sprites=nested(40)), "A", "nest at most 32"),
        (game_text(sprites=types(250)), "A", "250 sprite types"),
        (game_text(rules="avatar wall > stepBack repeat=999999999"), "A", "1024 effects"),
        (game_text(rules="avatar EOS > stepBack\n" * 40), "A", "1024 effects"),
        (game_text(rules="avatar " + "wall " * 300 + "> stepBack"), "A", "300 words"),
        (
            game_text(
                sprites=types(240),
                rules="all all > stepBack repeat=9; avatar TIME > transformToRandomChild stype=all",
            ),
            "A",
            "pairs of types",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_game_past_a_limit_is_refused(tmp_path, text, level, message):
    path = write_game(tmp_path, text, level)
    with pytest.raises(GameError, match=message):
        fairtick_games.load(path)
    assert any(message in finding.message for finding in fairtick_games.check(path))


def test_a_parameter_that_many_types_inherit_is_reported_once_and_hints_are_bounded(tmp_path):
    words = " ".join(f"speed{index}=1" for index in range(200))
    write_game(tmp_path, game_text(sprites=types(200).replace("Passive", f"Passive {words}")))
    findings = fairtick_games.check(tmp_path)
    assert (len(findings), sum("did you mean" in each.message for each in findings)) == (200, 100)


def test_the_largest_whole_number_is_accepted(tmp_path):
    text = (
        GAME.replace("Resource", f"Resource limit={2**31 - 1}") + f"    Timeout limit={2**31 - 1}"
    )
    assert course(write_game(tmp_path, text, LEVEL)) == course(write_game(tmp_path, GAME, LEVEL))


def test_a_missing_level_is_named_with_those_that_exist(tmp_path):
    with pytest.raises(GameError, match=r"game_lvl3.txt beside it \(levels found: 0\)"):
        fairtick_games.load(write_game(tmp_path, GAME, LEVEL), level=3)
