import contextlib
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.damage import damaged_bytes, quickly
from tests.games.maps import game_on, ground, map_text
from tests.reference import REFERENCE, needs_reference

import fairtick_games
from fairtick_games import GameError
from fairtick_games.ptsp.generator import generate_map
from fairtick_games.ptsp.map_file import write_map

GOOD = map_text("@TEDL:", "S.C.FC")


def written(folder, content, name="some.map"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        "\ufeff" + GOOD.replace("\n", "\r\n"),
        GOOD.rstrip(),
        GOOD + "\n  \n",
        GOOD.replace("\n", " \t\n"),
        GOOD.upper(),
    ],
    ids=["plain", "from Windows", "no last newline", "blank lines", "blanks at ends", "capitals"],
)
def test_a_map_is_read_however_it_was_saved(tmp_path, text):
    assert fairtick_games.load(written(tmp_path, text)).definition() == {
        "kind": "ptsp",
        "width": 6,
        "height": 2,
        "terrain": "3@1D1L1:6.",
        "start": [0, 1],
        "waypoints": [[2, 1], [5, 1]],
        "canisters": [[4, 1]],
    }


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "needs 'type octile'"),
        (GOOD.replace("height 2", "height two"), 2, "needs 'height H' here, not 'height two'"),
        (GOOD.replace("width 6", "width 99999"), 3, "width must be from 1 to 2048"),
        (GOOD.replace("map\n", ""), 4, "needs 'map'"),
        (GOOD.replace("height 2", "height 3"), 7, "height is 3, but the map has 2 rows"),
        (GOOD + "......\n", 7, "height is 2, but the map has 3 rows"),
        (GOOD.replace("FC", "F"), 6, "width is 6, but this row has 5 characters"),
        (GOOD.replace("@T", " @T"), 5, "width is 6, but this row has 7 characters"),
        (GOOD.replace("F", "é"), 6, "'é' in column 5 is not printable ASCII"),
        (GOOD.replace("S", "."), None, "no start"),
        (GOOD.replace("F", "S"), 6, "2 starts ('S'); the limit is 1"),
        (GOOD.replace("C", "."), None, "no waypoint"),
        (map_text("S" + "C" * 51), 5, "51 waypoints ('C'); the limit is 50"),
        (GOOD.encode("utf-16"), None, "save the file as UTF-8"),
        (b"." * 5_000_000, None, "over the limit of 4,500,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_map_is_refused_with_its_line_and_cause(tmp_path, content, line, cause):
    path = written(tmp_path, content)
    [finding] = fairtick_games.check(path)
    assert (finding.severity, finding.line) == ("error", line)
    assert cause in finding.message
    with pytest.raises(GameError) as refusal:
        fairtick_games.load(path)
    assert refusal.value.findings == (finding,)


@pytest.mark.parametrize("content", [GOOD.encode(), gzip.compress(GOOD.encode())[:-12]])
def test_a_broken_packed_map_is_refused(tmp_path, content):
    with pytest.raises(GameError, match="cannot be read"):
        fairtick_games.load(written(tmp_path, content, "some.mapz"))


def test_traps_are_warned_of_but_the_map_plays(tmp_path):
    pixels = ground(80, 40)
    pixels[:, 40] = 1
    write_map(game_on(pixels, (10, 10), [(20, 30), (70, 31)]).rules, path := tmp_path / "cut.map")
    path.write_text(path.read_text().replace(".", "?", 1))
    unknown, cut_off = fairtick_games.check(path)
    assert "cut.map:5: warning: '?' has no meaning" in str(unknown)
    assert "cut.map:36: warning: no passage" in str(cut_off)
    assert not fairtick_games.load(path).start().over


@quickly
@given(
    st.tuples(damaged_bytes(GOOD.encode()), st.just("some.map"))
    | st.tuples(damaged_bytes(gzip.compress(GOOD.encode(), mtime=0)), st.just("some.mapz"))
)
def test_a_damaged_map_plays_or_is_refused(tmp_path_factory, file):
    path = written(tmp_path_factory.getbasetemp(), *file)
    refused = any(finding.severity == "error" for finding in fairtick_games.check(path))
    with pytest.raises(GameError) if refused else contextlib.nullcontext():
        fairtick_games.load(path).start().step("THRUST")


@pytest.mark.parametrize(
    "change",
    [
        {"terrain": "11."},
        {"terrain": "12X"},
        {"terrain": "9999999." * 1000},
        {"width": 2049},
        {"start": [6, 0]},
        {"canisters": [[0, -1]]},
        {"waypoints": []},
        {"waypoints": [[0, 0]] * 51},
        {"max_ticks": 0},
    ],
    ids=lambda change: str(change)[:25],
)
def test_a_definition_from_elsewhere_is_validated(tmp_path, change):
    definition = fairtick_games.load(written(tmp_path, GOOD)).definition()
    with pytest.raises(GameError, match="definition is invalid"):
        fairtick_games.from_definition(definition | change)


def test_a_map_has_one_level():
    with pytest.raises(GameError, match="only level 0"):
        fairtick_games.load("ptsp/cave-3", level=1)


@needs_reference
def test_the_competitions_folder_is_imported_whole_and_without_warnings():
    report = fairtick_games.import_games(str(REFERENCE / "ptsp/maps"), name="cig")
    assert (len(report.games), report.refused) == (11, [])
    assert [fairtick_games.check(name) for name in report.games] == [[]] * 11


def test_each_bundled_map_is_what_its_seed_gives_and_is_won_by_its_proof():
    sources = fairtick_games.find("ptsp/*")
    assert len(sources) == 10
    for source in sources:
        rules, flight = generate_map(seed=int(source.name.rpartition("-")[2]))
        state = source.load().start()
        assert state.game.rules == rules
        for action in flight:
            state.step(action)
        assert (state.outcomes, state.tick) == (("win",), len(flight))


def test_the_generator_takes_a_secret_seed_and_other_numbers_of_things():
    rules, _ = generate_map(2**127 + 1, waypoints=30, canisters=0)
    assert (len(rules.waypoints), rules.canisters) == (30, ())
    with pytest.raises(GameError, match="1 to 50 waypoints"):
        generate_map(1, waypoints=51)
