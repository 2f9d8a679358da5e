"""A contestant's first steps, and an organiser's."""

import shutil

import pytest
from tests.containers import BASE_IMAGE, needs_containers
from tests.support import CORRIDOR, fairtick, fairtick_json, write_league

from fairtick_server.containers.building import build_folder
from fairtick_server.containers.engine import connect
from fairtick_server.playing.slots import available_cores

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


@pytest.mark.parametrize("language", ["python", pytest.param("javascript", marks=needs_node)])
def test_a_new_agent_plays_at_once(tmp_path, language):
    agent, _ = fairtick_json("new", "my agent", "--language", language, cwd=tmp_path)["files"]
    played = fairtick_json("play", agent, CORRIDOR, "--max-ticks", 5, cwd=tmp_path)
    assert (played["endings"], played["ticks"]) == (["finished"], 5)


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "agent.py").write_text("mine")
    assert "not an empty folder" in fairtick("new", tmp_path, code=2).stderr
    assert (tmp_path / "agent.py").read_text() == "mine"


@needs_containers
def test_new_agents_play_as_images(tmp_path):
    images = []
    with connect() as engine:
        for language, arguments in (("python", {}), ("javascript", {"BASE": BASE_IMAGE})):
            fairtick("new", tmp_path / language, "--language", language)
            tag = f"fairtick-test-{language}"
            build_folder(engine, tmp_path / language, tag=tag, arguments=arguments)
            images.append(f"image:{tag}")
    played = fairtick_json("play", images[1], CORRIDOR, "--max-ticks", 5)
    assert (played["endings"], played["ticks"]) == (["finished"], 5)
    assert "cannot be counted" in fairtick("play", images[1], CORRIDOR, "--calls", 5, code=1).stderr

    league = write_league(tmp_path, agents=images, levels=[0], clock="standard", max_ticks=4)
    standings = fairtick_json("league", "run", league)["standings"]
    assert [(row["matches"], row["forfeits"]) for row in standings] == [(1, 0)] * 2


def test_doctor_tries_fewer_matches_until_they_are_fair(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    found = fairtick_json("doctor", "--moves", 5)
    fair = [n["matches"] for n in found["noise"] if not n["late_share"] and n["lost_share"] <= 0.05]
    assert found["noise"][0]["matches"] == available_cores()
    assert fair == ([found["fair_matches"]] if found["fair_matches"] else [])
    assert [(check["name"], check["status"]) for check in found["checks"]] == [
        ("engine", "warning")
    ]
