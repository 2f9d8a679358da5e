"""Finding and importing games."""

import os
import shutil
import subprocess
import sys

import pytest
from tests.games.sketches import game_text, write_game

import fairtick_games
from fairtick_games import GameError
from fairtick_games.gvgai_corpus import GAME_SETS

GOOD, BAD = game_text(), game_text(rules="avatar wall > vanish")


def names(pattern, *base):
    return [source.name for source in fairtick_games.find(pattern, *base)]


def test_patterns_match_games_and_never_levels(tmp_path):
    write_game(tmp_path, GOOD, name="maze")
    write_game(tmp_path, GOOD, name="odd[1]")
    (tmp_path / "notes.txt").write_text("not a game")
    assert names("*.txt", tmp_path) == ["maze", "odd[1]"]
    assert fairtick_games.find("odd[1].txt", tmp_path)[0].levels == (0,)
    assert len(names("arcade/*")) == 12


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("arcade/orchid", "did you mean 'arcade/orchard'"),
        ("arcde/*", r"did you mean 'arcade/\*'"),
        ("mace.txt", "did you mean 'maze.txt'"),
        ("maze_lvl0.txt", "name the game"),
        (".", "is a folder"),
        ("gvgai/zelda", "fairtick games import gvgai"),
        ("x" * 5000, "no game matches"),
        ("~nobody/\0", "no game matches"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_name_gets_the_nearest_right_one(tmp_path, pattern, message):
    write_game(tmp_path, GOOD, name="maze")
    with pytest.raises(GameError, match=message):
        fairtick_games.find(pattern, tmp_path)


@pytest.mark.parametrize(
    ("game", "level"),
    [
        ("maze.TXT", "maze_lvl1.txt"),
        ("Maze.txt", "MAZE_LVL1.TXT"),
        ("maze.txt", "maze_lvl01.txt"),
        ("maze.txt", "maze_lvl1.txt.txt"),
    ],
)
def test_a_level_is_found_however_its_name_was_typed(tmp_path, game, level):
    (tmp_path / game).write_text(GOOD)
    (tmp_path / level).write_text("Aww")
    (name,) = fairtick_games.import_games(tmp_path, name="mine").games
    for place in (name, tmp_path / game):
        assert fairtick_games.find(str(place))[0].levels == (1,)
        assert fairtick_games.load(place, level=1).size == (3, 1)


def test_without_a_base_no_path_is_followed(tmp_path):
    path = write_game(tmp_path, GOOD)
    for pattern in (str(path), f"{tmp_path}/*", "arcade/../arcade/orchard"):
        with pytest.raises(GameError, match="no game matches"):
            fairtick_games.find(pattern, None)


def test_a_folder_is_imported_without_its_faulty_games(tmp_path):
    folder = tmp_path / "my games"
    (folder / "more").mkdir(parents=True)
    write_game(folder, GOOD, name="maze")
    write_game(folder / "more", GOOD, name="maze.v2")
    write_game(folder, BAD, name="broken")
    report = fairtick_games.import_games(str(folder))
    assert report.games == ["my-games/maze", "my-games/more/maze.v2"]
    assert [finding.file for finding in report.refused] == [str(folder / "broken.txt")]
    shutil.rmtree(folder)
    assert fairtick_games.load("my-games/more/maze.v2").name == "my-games/more/maze.v2"


def test_no_game_in_a_folder_is_lost_without_a_word(tmp_path):
    write_game(tmp_path, GOOD, name="odd[1]")
    write_game(tmp_path, GOOD, name="two\nlines")
    (tmp_path / "odd[1].sea").write_text(". 1")
    (tmp_path / "lonely.txt").write_text(GOOD)
    (tmp_path / "LICENSE.txt").write_text("not a game")
    (tmp_path / "folder.map").mkdir()
    (tmp_path / "loop").symlink_to(tmp_path)
    report = fairtick_games.import_games(tmp_path, name="mine")
    assert report.games == names("mine/odd[1]") == ["mine/odd[1]"]
    assert [finding.message for finding in report.refused] == [
        "level 0 needs lonely_lvl0.txt beside it (levels found: none)",
        "odd[1].sea already has the name mine/odd[1]; rename the file",
        r"the name 'mine/two\nlines' cannot be typed; rename the file",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_refused_in_words_that_can_be_shown(tmp_path):
    (finding,) = fairtick_games.check(write_game(tmp_path, GOOD, name=os.fsdecode(b"caf\xe9")))
    assert str(finding) == f"{tmp_path}/caf?.txt: error: the file's name is not UTF-8; rename it"


def test_the_catalogue_is_not_imported_into_itself(home):
    write_game(home, GOOD)
    for _ in range(2):
        assert fairtick_games.import_games(home, name="mine").games == ["mine/game"]


@pytest.mark.parametrize("source", ["~nobody-at-all", "x" * 5000, "\0", __file__], ids=range(4))
def test_only_a_folder_is_imported(source):
    with pytest.raises(GameError, match="is not a folder"):
        fairtick_games.import_games(source)


def test_importing_again_overwrites_nothing(tmp_path):
    write_game(tmp_path, GOOD, "A")
    for _ in range(2):
        assert fairtick_games.import_games(str(tmp_path), name="mine").games == ["mine/game"]
    write_game(tmp_path, GOOD, "Aw")
    (finding,) = fairtick_games.import_games(str(tmp_path), name="mine").refused
    assert "import under another --name" in finding.message
    assert fairtick_games.load("mine/game").size == (1, 1)


@pytest.mark.parametrize("name", ["arcade", "../up", ".hidden"])
def test_a_collection_cannot_take_a_bundled_name_or_leave_its_folder(tmp_path, name):
    write_game(tmp_path, GOOD)
    with pytest.raises(GameError, match="cannot be called"):
        fairtick_games.import_games(str(tmp_path), name=name)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_corpus_is_fetched_at_its_pinned_commit(tmp_path):
    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *words], cwd=tmp_path, text=True).strip()

    training = [name.removeprefix("gvgai/") for name in GAME_SETS["gvgai/2014-training"]]
    layout = {"gridphysics": training, "contphysics": ["pong"], "2player": ["aliens"]}
    for folder, games in layout.items():
        (tmp_path / "examples" / folder).mkdir(parents=True)
        for game in games:
            write_game(tmp_path / "examples" / folder, GOOD, name=game)
    git("init", "--quiet")
    git("add", ".")
    git("commit", "--quiet", "--message", "pinned")
    pinned = git("rev-parse", "--short=10", "HEAD")
    write_game(tmp_path / "examples" / "gridphysics", BAD, name="zelda")
    git("commit", "--quiet", "--all", "--message", "later")

    report = fairtick_games.import_games("gvgai", repository=tmp_path.as_uri(), commit=pinned)
    assert (len(report.games), report.refused) == (12, [])
    assert "GPL" in report.notice
    assert names("gvgai/2014-training") == GAME_SETS["gvgai/2014-training"]
    assert names("gvgai/2player/*") == ["gvgai/2player/aliens"]
    assert len(names("gvgai/*")) == 11
    with pytest.raises(GameError, match="missing: gvgai/camelRace"):
        names("gvgai/2014-validation")
    with pytest.raises(GameError, match="git could not fetch"):
        fairtick_games.import_games("gvgai", repository=tmp_path.as_uri(), commit="0" * 10)
