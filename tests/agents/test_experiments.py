"""What the scripts under experiments/ find. tests/manual runs each as its page says to."""

import subprocess
import sys
from importlib.metadata import EntryPoint

import numpy as np
import pytest
from tests.games.maps import game_on, ground
from tests.reference import REFERENCE, needs_reference
from tests.support import ROOT, write_league

from fairtick.loading import installed_agents
from fairtick_cli.experiment import Results
from fairtick_games.ptsp.map_file import write_map
from fairtick_server.leagues.plan import plan_file

MAPS = REFERENCE / "ptsp/maps"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(script, *arguments):
    command = [sys.executable, ROOT / "experiments" / script, *arguments, "--workers=1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_comparison_counts_only_the_rivals_completed_games(tmp_path):
    rules = game_on(np.pad(ground(96, 96), 2, constant_values=1), (50, 70), [(50, 30)]).rules
    for name in ("slow.map", "quick.map"):
        write_map(rules, tmp_path / name)
    (tmp_path / "purofmovio.csv").write_text(
        "map_file,outcome,time,fuel_used,damage\n"
        "slow.map,completed,400,100,20\n"
        "slow.map,completed,600,100,0\n"
        "slow.map,timeout,1,0,0\n"
        "quick.map,completed,1,0,0\n"
    )
    page = run("pilot/competition.py", tmp_path, "--map", ".map", "--calls", "1000")
    assert "| 500 / 100 / 10 |" in page
    assert "Of 2 maps, the pilot is as good in all three on 1 and dominated on 1." in page
    assert "| All | 2/2 |" in page


@needs_reference
def test_table_one_on_one_map_is_near_the_published_one():
    summary = run("multi_objective/table1.py", MAPS, "--map=10", "--games=1").splitlines()[4:8]
    for line in summary:
        *_, completed, _, _, differences = line.strip("| ").split(" | ")
        assert completed == "1/1"
        assert all(float(each.strip("%")) < 20 for each in differences.split(" / "))


def test_a_finished_run_is_used_again_until_the_installed_agents_change(tmp_path, monkeypatch):
    def number_of_run():
        return (
            Results(plan_file(write_league(tmp_path, max_ticks=1, levels=[0])), 1).leaderboard().run
        )

    source = tmp_path / "plug_in.py"
    source.write_text("DEPTH = 1")
    monkeypatch.syspath_prepend(tmp_path)
    point = EntryPoint("plug-in", "plug_in:Agent", "fairtick.agents")
    monkeypatch.setitem(installed_agents(), point.name, point)
    assert [number_of_run(), number_of_run()] == [1, 1]
    source.write_text("DEPTH = 2")
    assert number_of_run() == 2
