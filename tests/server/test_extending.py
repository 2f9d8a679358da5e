"""The examples of docs/extending.md, used together."""

import json
import os
import re
import subprocess
import sys
import tomllib

from tests.support import PATIENCE, ROOT


def test_the_guides_game_agent_and_ranking_make_a_league(tmp_path):
    guide = (ROOT / "docs/extending.md").read_text()
    game, level, agent, listing, ranking, league = re.findall(r"```\w+.*\n([^`]*)```", guide)
    files = {"dash.txt": game, "dash_lvl0.txt": level, "righty.py": agent, "dash.toml": league}
    # What installing a package with that listing would leave.
    [(group, names)] = tomllib.loads(listing)["project"]["entry-points"].items()
    (tmp_path / "mine-1.dist-info").mkdir()
    files["mine-1.dist-info/METADATA"] = "Name: mine\nVersion: 1\n"
    files["mine-1.dist-info/entry_points.txt"] = f"[{group}]\nrighty = {names['righty']}\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    program = f"{ranking}\nfrom fairtick_cli import main; main()"
    printed = subprocess.check_output(
        [sys.executable, "-c", program, "league", "run", "dash.toml", "--json", "--workers=1"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        timeout=PATIENCE,
    )
    board = json.loads(printed)
    assert board["note"] == "Points: the mean score in each game."
    assert [(row["agent"], row["points"], row["rank_interval"]) for row in board["standings"]] == [
        ("righty", 3, [1, 1]),
        ("idle", 0, [2, 2]),
    ]
