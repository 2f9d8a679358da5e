"""Agent files as people write them."""

import pytest
from tests.support import RACE, play, write_agent

from fairtick.errors import AgentError

IMPORT = "from fairtick import Agent\n"
ACT = "    def act(self, state, budget):\n        return 'RIGHT'\n"
WINNER = f"{IMPORT}class Mine(Agent):\n{ACT}"
POSTPONED = "from __future__ import annotations\nfrom dataclasses import dataclass, field\n"


def seat_of(agent, **options):
    replay, logs = play(str(agent), **options)
    return replay.seats[0], logs[0]


def saved(folder, source, name="mine.py"):
    (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    return folder / name


@pytest.mark.parametrize(
    "source",
    [
        WINNER.encode("utf-8-sig"),
        WINNER.replace("\n", "\r\n"),
        WINNER.replace("    ", "\t").rstrip(),
        f"# coding: latin-1\n# Zoë\n{WINNER}".encode("latin-1"),
        WINNER + "if __name__ == '__main__':\n    raise SystemExit('a trial of my own')\n",
        WINNER.replace("'RIGHT'", "print('thinking') or 'RIGHT'"),
        "import numpy\n" + WINNER.replace("'RIGHT'", "numpy.random.choice(['RIGHT'])"),
        "from fairtick_agents import Mcts\n" + WINNER,
        f"from fairtick_agents import Mcts\nclass Mine(Mcts):\n"
        f"    def __init__(self, deep=True):\n        super().__init__(depth=20)\n{ACT}",
        f"{POSTPONED}{IMPORT}@dataclass(slots=True)\nclass Mine(Agent):\n"
        f"    seen: list[int] = field(default_factory=list)\n{ACT}",
    ],
    ids=range(10),
)
def test_a_file_plays_however_it_is_written(tmp_path, source):
    assert seat_of(saved(tmp_path, source))[0].outcome == "win"


@pytest.mark.parametrize("name", ["my agent (2).py", "v1.2.py", "random.py", "fairtick.py"])
def test_a_file_plays_whatever_it_is_called(tmp_path, name):
    source = "import random\n" + WINNER.replace("'RIGHT'", "random.choice(['RIGHT'])")
    assert seat_of(saved(tmp_path, source, name))[0].outcome == "win"


@pytest.mark.parametrize(
    ("parameters", "settings", "way"),
    [
        ("way: str, model: OnlyForMypy = None", "way=RIGHT", "way"),
        ("way: str = 'RIGHT', table: numpy.ndarray | None = None", "table=null", "way"),
        ("**options", "way=RIGHT", "options['way']"),
    ],
)
def test_a_constructor_may_be_declared_in_any_way(tmp_path, parameters, settings, way):
    source = f"{POSTPONED}import numpy\n" + WINNER.replace("'RIGHT'", "self.way")
    source += f"    def __init__(self, {parameters}):\n        self.way = {way}\n"
    assert seat_of(f"{saved(tmp_path, source)}:{settings}")[0].outcome == "win"


def test_a_constructor_over_a_dataclass_has_its_own_annotations_checked(tmp_path):
    source = "from fairtick_agents import Mcts\nclass Mine(Mcts):\n"
    file = saved(tmp_path, source + "    def __init__(self, plies: int): ...")
    with pytest.raises(AgentError, match="'plies' cannot be 'many'"):
        seat_of(f"{file}:plies=many")


@pytest.mark.parametrize(
    ("source", "evidence"),
    [
        (IMPORT, "found none"),
        (f"{WINNER}class Other(Agent):\n{ACT}", "found Mine, Other"),
        (WINNER.replace("def act", "def atc"), "abstract method"),
        (WINNER + "import sys\nsys.exit('no model file')", "no model file"),
    ],
)
def test_a_file_with_no_agent_to_make_crashes_with_the_cause(tmp_path, source, evidence):
    seat, log = seat_of(saved(tmp_path, source))
    assert seat.ending == "crashed"
    assert evidence in log


@pytest.mark.parametrize("answer", ["None", "'right'", "numpy.int64(1)", "numpy.arange(2)"])
def test_an_answer_that_is_no_name_disqualifies_and_the_log_lists_the_names(tmp_path, answer):
    seat, log = seat_of(write_agent(tmp_path, "mine", f"return {answer}", "import numpy"))
    assert seat.ending == "disqualified"
    assert "It must return one of these names: 'NIL', " in log


@pytest.mark.parametrize("value", ["b'\\xff'", "10**5000", "nested(230)", "nested(900)"])
def test_figures_that_are_not_json_do_not_cost_the_match(tmp_path, value):
    top = "def nested(depth): return [nested(depth - 1)] if depth else 0"
    seat, _ = seat_of(write_agent(tmp_path, "mine", f"self.attach(x={value}); return 'RIGHT'", top))
    assert seat.outcome == "win"
    assert "not JSON data" in seat.figures.moves[0]["error"]


@pytest.mark.parametrize(
    ("helper", "top"),
    [
        ("helper", ""),
        ("lib.helper", ""),
        ("helper", "sys.path.insert(0, os.path.dirname(__file__))"),
    ],
)
def test_rivals_in_one_process_keep_their_own_helpers_at_every_move(tmp_path, helper, top):
    agents = []
    for way in ("RIGHT", "LEFT"):
        path = tmp_path / way / f"{helper.replace('.', '/')}.py"
        path.parent.mkdir(parents=True)
        path.write_text(f"WAYS = iter(['{way}', 'NIL', '{way}'])")
        act = f"import {helper}\nreturn next({helper}.WAYS)"
        agents.append(write_agent(tmp_path / way, "mine", act, top))
    seats = play(*agents, game=RACE, max_ticks=3)[0].seats
    assert [seat.actions for seat in seats] == [["RIGHT", "NIL", "RIGHT"], ["LEFT", "NIL", "LEFT"]]
