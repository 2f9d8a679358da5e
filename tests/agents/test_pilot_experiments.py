import subprocess
import sys

import numpy as np
from tests.games.maps import game_on, ground
from tests.support import ROOT

from fairtick_games.ptsp.map_file import write_map


def run(script, *arguments):
    command = [sys.executable, ROOT / "experiments/pilot" / script, *arguments]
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
    page = run("competition.py", tmp_path, "--map", ".map", "--calls", "1000")
    assert "| 500 / 100 / 10 |" in page
    assert "Of 2 maps, the pilot is as good in all three on 1 and dominated on 1." in page
    assert "| All | 2/2 |" in page


def test_the_table_of_weights_shows_less_damage_for_more_weight_on_it():
    assert "damage: lower on 1, higher on 0" in run(
        "weights.py", "--map", "hall-2", "--calls", "5000"
    )
