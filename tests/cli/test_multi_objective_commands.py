import csv

import pytest
from tests.games.maps import game_on, ground
from tests.support import CORRIDOR, fairtick, fairtick_json, write_league

from fairtick.replay import Replay
from fairtick_games.ptsp.map_file import write_map
from fairtick_server.errors import InvalidError
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import find_run
from fairtick_server.matches.pages import all_matches
from fairtick_server.matches.queries import get_kept
from fairtick_server.storage.database import open_database


@pytest.fixture
def small_map(tmp_path):
    game = game_on(ground(120, 120), (60, 100), [(60, 60), (90, 30)], [(20, 20)])
    write_map(game.rules, tmp_path / "small.map")
    return tmp_path / "small.map"


def test_a_league_hands_out_its_weights_ranks_by_hypervolume_and_reports(tmp_path):
    league = write_league(
        tmp_path,
        agents=["mo-mcts", "idle"],
        games=["treasure/concave"],
        weights=[[1, 0], [0.88, 0.12]],
        repeats=4,
        clock={"iterations": 2000},
    )
    board = fairtick_json("league", "run", league, "--workers", 1)
    [table] = board["games"]
    assert (board["ranking"], board["played"]) == ("hypervolume", 16)
    assert [(row["agent"], row["hypervolume"], row["front"]) for row in table["rows"]] == [
        ("mo-mcts", 91 * 16 + 8, [[1, 1], [9, 16]]),
        ("idle", 0, []),
    ]
    database = open_database()
    for match in all_matches(database, find_run(database, "spring").id):
        assert Replay.from_bytes(get_kept(database, match.id).replay).weights == (*match.weights,)

    fairtick("league", "report", league, "--out", out := tmp_path / "report")
    report = (out / "report.md").read_text()
    assert "Reference point of the hypervolume: moves 100, treasure 0." in report
    assert "| treasure/concave | mo-mcts | 1, 0 | 4/4 | 1.0 (0.0) / 1.0 (0.0) |" in report
    with (out / "dominance.csv").open() as file:
        assert [row["dominated"] for row in csv.DictReader(file)] == ["1", "1"]
    assert {"pareto.png", "trajectories.png"} < {path.name for path in out.iterdir()}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"weights": [[1, 1]]}, r"weights\[0\]: ptsp/cave-3 needs a weight for each of: time, f"),
        ({"weights": [[1, 1, 1], [1, -1, 1]]}, r"weights\[1\]: .*none negative"),
        ({"weights": [[0, 0, 0]]}, "at least one above zero"),
        ({"weights": [[1, 1, 1], [1, 1, 1]]}, "listed twice"),
        ({"weights": [1, 1, 1]}, r"weights\[0\]: .*list"),
        ({"ranking": "volume"}, "unknown ranking 'volume'. The nearest is 'hypervolume'"),
        ({"ranking": "hypervolume", "games": [CORRIDOR]}, "corridor has only one"),
    ],
)
def test_weights_and_rankings_must_fit_the_games(tmp_path, keys, message):
    with pytest.raises(InvalidError, match=message):
        plan_file(write_league(tmp_path, **{"games": ["ptsp/cave-3"]} | keys))


def test_a_map_is_flown_over_http(small_map):
    result = fairtick_json("play", "mo-mcts", small_map, "--weights", "1,0,0", "--max-ticks", 5)
    assert (result["endings"], result["objectives"][0]) == (["finished"], 5)


def test_a_longer_climb_carries_on_from_a_shorter_one(small_map):
    sizes = ["--games", 1, "--final-games", 2, "--iterations", 10, "--workers", 1]
    first = fairtick("tune", small_map, "--generations", 1, *sizes)
    assert "leg_weights = [[" in first.stdout
    assert find_run(open_database(), "tune-small").run == 2

    result = fairtick_json("tune", small_map, "--generations", 2, *sizes)
    generation_two = find_run(open_database(), "tune-small", 3)
    assert (generation_two.repeats, generation_two.status) == (1, "finished")
    assert find_run(open_database(), "tune-small").run <= 4
    assert [trial["genome"] for trial in result["trials"]] == ["11", "22", "33", result["genome"]]
    assert [len(trial["completed"]) for trial in result["trials"]] == [2] * 4


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["treasure/concave"], 2, "is not a map"),
        (["ptsp/cave-3", "--agent", "mcts"], 1, "unknown parameter 'route'"),
        (["ptsp/cave-3", "--agent", "nsga2:route=0 1"], 2, "leaves out waypoint 2"),
    ],
)
def test_tune_refuses_what_has_no_legs(arguments, code, message):
    assert message in fairtick("tune", *arguments, code=code).stderr


def test_generated_maps_are_secret_unless_seeded_and_are_never_overwritten(tmp_path):
    [secret] = fairtick_json("games", "generate", tmp_path / "a", "--count", 1)
    assert int(secret["seed"]) > 2**64
    fairtick("games", "generate", tmp_path / "b", "--count", 1, "--seed", secret["seed"])
    assert (tmp_path / "a/map-1.map").read_bytes() == (tmp_path / "b/map-1.map").read_bytes()
    assert "exists" in fairtick("games", "generate", tmp_path / "a", code=2).stderr
