import shutil
from pathlib import Path

import pytest
from tests.support import CORRIDOR, write_agent, write_league

from fairtick_server.errors import InvalidError
from fairtick_server.leagues.file import LeagueSource
from fairtick_server.leagues.plan import plan_file, plan_league


def test_a_file_becomes_a_plan_with_paths_relative_to_it(tmp_path):
    shutil.copytree(Path(CORRIDOR).parent, tmp_path / "folder")
    write_agent(tmp_path, "mine", "return 'UP'")
    deep = {"name": "deep", "agent": "mcts", "params": {"depth": 20}}
    agents = ["random", "./mine.py", deep, "mcts:depth=3", "cmd:sh -e mine.py"]
    agents[-1] = {"agent": agents[-1], "name": "shell"}
    games = ["folder/corridor.txt", "folder/cor*.txt"]
    plan = plan_file(write_league(tmp_path, agents=agents, games=games, repeats=3, clock="gvgai"))
    assert [(each.name, each.params) for each in plan.entrants] == [
        ("random", {}),
        ("mine", {}),
        ("deep", {"depth": 20}),
        ("mcts:depth=3", {"depth": 3}),
        ("shell", {}),
    ]
    assert [(each.game, each.level) for each in plan.levels] == [("corridor", 0), ("corridor", 1)]
    assert (plan.matches, plan.conditions.clock.limit_ms) == (30, 50)


def test_games_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for folder in ("old", "new"):
        shutil.copytree(Path(CORRIDOR).parent, tmp_path / folder)
    league = write_league(tmp_path, games=["old/corridor.txt", "new/corridor.txt"], levels=[0])
    assert [each.game for each in plan_file(league).levels] == ["old/corridor", "new/corridor"]


def test_a_file_saved_on_windows_is_the_same_league(tmp_path):
    league = write_league(tmp_path)
    clean = plan_file(league)
    league.write_bytes(b"\xef\xbb\xbf" + league.read_bytes().replace(b"\n", b"\r\n"))
    assert plan_file(league) == clean


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"agents": ["idle", "mtcs"]}, r":2: agents\[1\]: unknown agent 'mtcs'.* 'mcts'"),
        ({"agents": ["mcts:dept=2"]}, r":2: agents\[0\]: unknown parameter 'dept'.* 'depth'"),
        ({"agents": [{"agent": "idle", "nam": "x"}]}, r":2: agents\[0\].nam: .* 'name'"),
        ({"agents": ["./missing.py"]}, "unknown agent file 'missing.py'"),
        ({"agents": ["idle", "idle"]}, "two entrants are called 'idle'"),
        ({"agents": [{"agent": "idle", "name": "a\nb"}]}, "printable"),
        ({"agents": ["image:unmade"]}, "has no image 'unmade'|No container engine answers"),
        ({"agents": ["cmd:true"]}, "calls cannot be counted"),
        ({"agents": ["cmd:no-such-program"]}, "'no-such-program' is missing"),
        ({"agents": [3]}, "write a string, or a table"),
        ({"agents": []}, "at least 1 item"),
        ({"games": ["arcad/*"]}, r":3: games\[0\]: .*arcade"),
        ({"games": ["nothing/*.txt"]}, r":3: games\[0\]: .*nothing"),
        ({"levels": [0, 7]}, r"no level 7; it has \[0, 1\]"),
        ({"repeat": 2}, r":6: repeat: unknown key 'repeat'.* 'repeats'"),
        ({"repeats": 0}, ":6: repeats: .*greater than or equal to 1"),
        ({"repeats": 10**9}, "a run may have 2,000,000"),
        ({"clock": "gvgia"}, ":5: clock: unknown clock 'gvgia'.* 'gvgai'"),
        ({"clock": {"call": 5}}, "unknown budget 'call'.* 'calls'"),
        ({"clock": {"calls": 0}}, "whole number from 1"),
        ({"name": "../x"}, ":1: name: .*slash"),
        ({"name": "a\N{NO-BREAK SPACE}b"}, "U.00A0 NO-BREAK SPACE is not one"),
        ({"agents": ["~nobody-at-all/a.py"]}, "unknown agent file 'a.py'"),
        ({"levels": [0] * 1001}, "levels: it may list 1,000 at most"),
    ],
)
def test_a_mistake_is_reported_with_its_place(tmp_path, keys, message):
    with pytest.raises(InvalidError, match=message):
        plan_file(write_league(tmp_path, **keys))


def test_an_accent_is_the_same_however_it_is_spelt(tmp_path):
    composed, decomposed = "\xe9", "e\u0301"
    assert plan_file(write_league(tmp_path, name=decomposed)).name == composed
    agents = [{"name": name, "agent": "idle"} for name in (composed, decomposed)]
    with pytest.raises(InvalidError, match="two entrants are called"):
        plan_file(write_league(tmp_path, agents=agents))


@pytest.mark.parametrize("value", ["inf", "[nan]", "2030-01-01"])
def test_a_parameter_that_storing_would_change_is_refused(tmp_path, value):
    (tmp_path / "any.py").write_text(
        "import fairtick\nclass Any(fairtick.Agent):\n"
        "    def __init__(self, limit=None): pass\n    def act(self, state, budget): pass"
    )
    league = write_league(tmp_path, agents=[{"agent": "any.py", "params": {"limit": "VALUE"}}])
    league.write_text(league.read_text().replace('"VALUE"', value))
    with pytest.raises(InvalidError, match="cannot be infinite, NaN, a date"):
        plan_file(league)


def test_all_mistakes_are_reported_together_each_on_its_line():
    text = b'name = "x"\n# agents = ["rando"]\nagents = [\n "idle",\n "rando",\n]\ngames = ["y"]'
    with pytest.raises(InvalidError) as refusal:
        plan_league(LeagueSource(text, "x.toml"), None)
    assert [line[:9] for line in str(refusal.value).splitlines()] == ["x.toml:5:", "x.toml:7:"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name = spring", "line 1"),
        ("a=1".encode("utf-16"), "UTF-8"),
        (b"#" * 2**20, "at most"),
        ("a = 1\r\nname = “spring”".encode(), "line 2.* LEFT DOUBLE QUOTATION MARK"),
        (b"a." * 1000 + b"a = 1", "1,000 parts at most"),
    ],
    ids=["syntax", "encoding", "size", "quotes", "nesting"],
)
def test_an_unreadable_file_names_the_cause(content, message):
    with pytest.raises(InvalidError, match=message):
        LeagueSource(content, "x.toml")
