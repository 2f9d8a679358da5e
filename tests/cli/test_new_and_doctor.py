"""A contestant's first steps, and an organiser's."""

import secrets
import shutil

import pytest
from tests.containers import BASE_IMAGE, image_of, needs_containers
from tests.support import CORRIDOR, fairtick, fairtick_json, write_league

from fairtick_server.containers import agent_image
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


@needs_containers
def test_a_new_agents_image_holds_no_hidden_file(tmp_path):
    fairtick("new", tmp_path / "mine", "--language", "javascript")
    (tmp_path / "mine/.env").write_text("secret")
    image_of(tmp_path / "mine", 'COPY . /a\nRUN test -e /a/agent.js -a ! -e /a/.env\nCMD ["true"]')


@needs_containers
def test_the_agent_image_is_built_again_only_when_its_base_has_moved_on(tmp_path, monkeypatch):
    name, base = "fairtick-test-agent", "localhost/fairtick-test-base"
    monkeypatch.setattr(agent_image, "AGENT_IMAGE", name)
    monkeypatch.setattr(agent_image, "_LIBRARIES", ())  # the real recipe takes a minute
    monkeypatch.setattr(agent_image, "_DOCKERFILE", tmp_path / "recipe")
    (tmp_path / "recipe").write_text("ARG BASE\nFROM ${BASE}\n")
    with connect() as engine:
        for moves_on in (True, False, True):
            if moves_on:
                (tmp_path / "release").write_text(secrets.token_hex())
                image_of(tmp_path, 'COPY release /\nCMD ["true"]', tag=base)
            printed = []
            agent_image.build_agent_image(engine, base, printed.append)
            assert bool(printed) == moves_on


def test_doctor_tries_fewer_matches_until_they_are_fair(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    found = fairtick_json("doctor", "--moves", 5)
    fair = [n["matches"] for n in found["noise"] if not n["late_share"] and n["lost_share"] <= 0.05]
    assert found["noise"][0]["matches"] == available_cores()
    assert fair == ([found["fair_matches"]] if found["fair_matches"] else [])
    assert [(check["name"], check["status"]) for check in found["checks"]] == [
        ("engine", "warning")
    ]
