import shutil
import subprocess

import pytest
from tests.support import write_league

from fairtick.replay import SeatResult
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import get_run
from fairtick_server.matches.store import store_attempts, unplayed_matches
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.reports.report import write_report
from fairtick_server.storage.database import open_database

NAMES = ["\N{GREEK SMALL LETTER EPSILON}-greedy", "[a--b] 日本 & " + "long_" * 17]


@pytest.fixture
def report(tmp_path):
    """The first entrant wins every match with 5 points, and the second loses it with -2."""
    agents = [{"name": name, "agent": "idle"} for name in NAMES]
    database = open_database()
    run_id = launch(database, plan_file(write_league(tmp_path, agents=agents, repeats=2)))
    records = {}
    for match in unplayed_matches(database, run_id):
        outcome, score = ("win", 5) if match.entrant_ids[0] == 1 else ("loss", -2)
        seat = SeatResult(agent="", outcome=outcome, score=score, ending="finished", late_moves=0)
        records[match.id] = MatchRecord(9, [score], [seat], [""], b"")
    store_attempts(database, run_id, records)
    write_report(database, get_run(database, run_id), tmp_path / "report")
    return tmp_path / "report"


def test_entrants_stand_side_by_side_with_their_intervals(report):
    header, _, game, overall = (report / "wins.tex").read_text("utf-8").splitlines()[2:6]
    assert header.startswith(r"Game & $\epsilon$-greedy & {[}a-{}-b{]} 日本 \& long\_")
    assert game == r"corridor & 100.0 (40--100) & 0.0 (0--60) \\"
    assert overall == game.replace("corridor", "All")
    scores = r"corridor & 5.0 (5.0 to 5.0) & $-$2.0 ($-$2.0 to $-$2.0) \\"
    assert scores in (report / "scores.tex").read_text("utf-8")
    assert "played each game 5 times" in (report / "report.md").read_text("utf-8")


@pytest.mark.skipif(
    not shutil.which("pdflatex"),
    reason="needs `pdflatex`; on Debian: apt-get install texlive-latex-recommended",
)
def test_the_whole_report_compiles_and_fits_its_pages(report):
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "report.tex"]
    done = subprocess.run(command, cwd=report, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
    assert b"Overfull" not in done.stdout
    assert (report / "report.pdf").read_bytes().startswith(b"%PDF")
