import subprocess
import sys

from tests.support import ROOT


def test_the_experiment_takes_an_agent_of_ones_own_and_plays_nothing_twice(tmp_path):
    command = [sys.executable, ROOT / "experiments/potential_field/run.py", "--parts", "paper"]
    command += ["--repeats", "1", "--max-ticks", "3", "--agent", ROOT / "examples/flat_search.py"]
    out = tmp_path / "potential-field-results"

    def run():
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout, (out / "paper/run.json").read_text()

    first = run()
    assert "| flat_search | " in first[0]
    assert "potential-field" in (out / "paper/standings.tex").read_text()
    assert all((out / name).stat().st_size > 5000 for name in ("weights.png", "field.png"))
    assert run() == first
