import json
import subprocess
import sys
from pathlib import Path

import pytest
from tests.support import CORRIDOR, fairtick, fairtick_json, write_agent

from fairtick.replay import Replay


def test_help_loads_no_heavy_library():
    code = "import sys, fairtick_cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"numpy", "numba", "pydantic", "sqlalchemy", "fastapi"} & set(loaded)


@pytest.mark.parametrize("budget", [[], ["--calls", 10], ["--iterations", 10]])
def test_play_prints_json_whatever_the_agent_prints(tmp_path, budget):
    agent = write_agent(
        tmp_path, "loud", "print('\\x1b[2Jnoise'); os.write(1, b'raw'); return 'RIGHT'"
    )
    done = fairtick("play", agent, CORRIDOR, "--json", *budget)
    result = json.loads(done.stdout)
    assert (result["outcomes"], result["scores"], result["endings"]) == (["win"], [2], ["finished"])
    assert result["ticks"] - result["late_moves"][0] == 6
    assert "noise" in done.stderr
    assert "\x1b" not in done.stderr


def test_a_seed_fixes_the_match_and_parameters_reach_the_agent(tmp_path):
    def replay(agent, *options):
        file = tmp_path / "match.replay"
        fairtick(
            "play", agent, CORRIDOR, "--calls", 30, "--max-ticks", 9, "--replay", file, *options
        )
        return Replay.load(file)

    agent = Path(write_agent(tmp_path, "fixed", "return self.action"))
    agent.write_text(agent.read_text() + "\n    def __init__(self, action): self.action = action")
    seeded = replay(f"{agent}:action=UP", "--seed", 1)
    assert seeded.seats[0].actions == ["UP"] * 9
    assert seeded == replay(f"{agent}:action=UP", "--seed", 1)
    assert seeded.digests != replay(f"{agent}:action=UP").digests

    assert "1 verified" in fairtick("replay", "verify", tmp_path / "match.replay").stdout
    seeded.seats[0].score += 1
    (tmp_path / "forged").write_bytes(seeded.to_bytes())
    assert "recorded result" in fairtick("replay", "verify", tmp_path / "forged", code=1).stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["play", "randm", CORRIDOR], 1, "The nearest is 'random'"),
        (["play", "idle", "idle", CORRIDOR], 2, "needs 1 agent"),
        (["play", "idle", CORRIDOR, "--weights", "1,x"], 2, "a number for each of"),
        (["play", "idle", CORRIDOR, "--calls", 1, "--clock", "gvgai"], 2, "choose one"),
        (["play", "idle", "missing.txt"], 1, "missing.txt"),
        (["play", "~nobody-at-all/a.py", CORRIDOR], 1, "unknown agent file"),
        (["play", "idle", CORRIDOR, "--replay", "."], 2, "is a folder"),
        (["serve", "--host", "", "--port", 0], 1, "--host cannot be"),
        (["league", "run", "missing.toml"], 1, "missing.toml: No such file"),
        (["leaderboard", "spring"], 1, "unknown league 'spring'"),
        (["replay", "verify", 7], 1, "No match 7"),
    ],
)
def test_bad_input_names_its_cause(arguments, code, message):
    assert message in fairtick(*arguments, code=code).stderr


def test_a_folder_is_its_agent_and_a_replay_overwrites_no_other_file(tmp_path):
    (tmp_path / "mine").mkdir()
    agent = Path(write_agent(tmp_path / "mine", "agent", "return 'RIGHT'"))
    source, play = agent.read_text(), ("play", "mine", CORRIDOR, "--calls", 1, "--replay")
    assert "is no replay" in fairtick(*play, agent, code=2, cwd=tmp_path).stderr
    assert agent.read_text() == source
    result = fairtick_json(*play, "a.replay", cwd=tmp_path)
    assert (result["agents"], result["outcomes"]) == (["mine"], ["win"])
    (tmp_path / "mine/a.replay").write_text("another")
    saving = fairtick("replay", "save", "a.replay", "mine/a.replay", code=1, cwd=tmp_path)
    assert "would both be written" in saving.stderr
    Replay.load(tmp_path / "a.replay").verify()


def test_agents_are_listed_with_their_parameters():
    agents = {agent["name"]: agent for agent in fairtick_json("agents")}
    assert all(agent["description"] for agent in agents.values())
    assert all(each["description"] for agent in agents.values() for each in agent["params"])
    assert "(at least 1, at most 1,000)" in fairtick("agents", "mcts").stdout


def test_games_are_imported_listed_and_checked(tmp_path):
    fairtick("games", "import", Path(CORRIDOR).parent, "--name", "mine")
    assert {"name": "mine/corridor", "levels": [0, 1]} in fairtick_json("games", "list")
    fairtick("games", "check", CORRIDOR)
    broken = tmp_path / "broken.txt"
    broken.write_text(Path(CORRIDOR).read_text().replace("stepBack", "stepBak"))
    assert "stepBak" in fairtick("games", "check", broken, code=1).stdout


def test_bench_reports_each_game():
    [speed] = fairtick_json("bench", "model", CORRIDOR)
    assert speed["game"] == "corridor"
    assert speed["advances_per_cpu_s"] > 0
