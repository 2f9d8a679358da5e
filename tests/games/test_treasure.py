import moocore
import pytest
from hypothesis import given
from tests.damage import damaged_bytes, quickly

import fairtick_games

MOVES = [1, 3, 5, 7, 8, 9, 13, 14, 17, 19]
CONCAVE = [1, 2, 3, 5, 8, 16, 24, 50, 74, 124]
CONVEX = [0.7, 8.2, 11.5, 14.0, 15.1, 16.1, 19.6, 20.3, 22.4, 23.7]


def played(actions, name="treasure/concave"):
    state = fairtick_games.load(name).start()
    for action in actions:
        state.step(action)
    return state


@pytest.mark.parametrize(
    ("name", "values", "volume"), [("concave", CONCAVE, 10455), ("convex", CONVEX, 2179.3)]
)
def test_diving_down_each_column_gives_the_published_front(name, values, volume):
    ends = [played(["RIGHT"] * column + ["DOWN"] * 10, f"treasure/{name}") for column in range(10)]
    front = [state.objectives for state in ends]
    assert front == list(zip(MOVES, values, strict=True))
    assert {state.outcomes for state in ends} == {("win",)}
    assert moocore.hypervolume(front, ref=[100, 0], maximise=[False, True]) == pytest.approx(volume)


@pytest.mark.parametrize(
    ("actions", "place"),
    [
        (["UP", "LEFT", "NIL"], (0, 0)),
        (["RIGHT"] * 12, (9, 0)),
        (["RIGHT"] * 6 + ["DOWN"] * 5 + ["LEFT"], (6, 5)),
        ([1, 1, 2, 3, 0], (1, 0)),
    ],
)
def test_a_blocked_move_goes_nowhere_and_still_counts(actions, place):
    seen = played(actions).observe()
    assert ((seen["x"], seen["y"]), seen["objectives"]) == (place, [len(actions), 0])


def test_a_hundred_moves_without_treasure_lose():
    assert played(["UP"] * 99 + ["DOWN"]).outcomes == ("win",)
    lost = played(["UP"] * 100)
    assert (lost.outcomes, lost.objectives) == (("loss",), (100, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "error: the file is empty"),
        (". .\n1", ":2: error: this row has 1 cells, but the first has 2"),
        (". -3", ":1: error: '-3' is not"),
        (". 0,7", "a point before decimals"),
        (".;1", "put spaces between cells"),
        (". #", "there is no treasure"),
        ("# 1", "must be water"),
        (". " * 101, "at most 100"),
    ],
)
def test_a_broken_sea_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "own.sea").write_text(text)
    with pytest.raises(fairtick_games.GameError, match=message):
        fairtick_games.load(tmp_path / "own.sea")


@quickly
@given(damaged_bytes(b". . .\n1 . .\n# 2.5 30\n"))
def test_a_damaged_sea_is_refused_or_has_a_cell_for_each_word(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "damaged.sea"
    path.write_bytes(content)
    if fairtick_games.check(path):
        with pytest.raises(fairtick_games.GameError):
            fairtick_games.load(path)
    else:
        columns, rows = fairtick_games.load(path).size
        assert columns * rows == len(content.decode("utf-8-sig").split())
