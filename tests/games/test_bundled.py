"""Every bundled arcade level can be won, and plays exactly as it did when that win was stored.

After changing a game or a level, run `python -m tests.games.find_playthroughs arcade/NAME`.
"""

import pytest
from tests.games.find_playthroughs import FOLDER, path_of, replay, stored

import fairtick_games

SOURCES = fairtick_games.find("arcade/*", base=None)
NAMES = [source.name for source in SOURCES]
LEVELS = [(source.name, level) for source in SOURCES for level in source.levels]


def test_there_are_twelve_games_of_five_levels() -> None:
    assert [list(source.levels) for source in SOURCES] == [[0, 1, 2, 3, 4]] * 12


def test_every_playthrough_file_has_its_game() -> None:
    assert set(FOLDER.iterdir()) == {path_of(name) for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_check_finds_nothing(name: str) -> None:
    assert fairtick_games.check(name) == []


@pytest.mark.parametrize(("name", "level"), LEVELS)
def test_the_stored_playthrough_wins(name: str, level: int) -> None:
    golden = stored(name).get(f"level{level}")
    assert golden, f"no playthrough; run: python -m tests.games.find_playthroughs {name}"

    end = replay(fairtick_games.load(name, level), golden["seed"], golden["actions"])

    assert end.outcomes == ("win",)
    assert end.tick == golden["ticks"] == len("".join(golden["actions"].split()))
    assert end.scores == (golden["score"],)
    assert end.digest() == golden["digest"]


@pytest.mark.parametrize(("name", "level"), LEVELS)
def test_idling_loses_well_before_the_tick_limit(name: str, level: int) -> None:
    game = fairtick_games.load(name, level)
    for seed in range(5):
        end = replay(game, seed, "." * 1000)
        assert end.outcomes == ("loss",)
        assert not end.overloaded
