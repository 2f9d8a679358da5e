"""docker-compose.yml, with the image that `.ci/compose` builds."""

import csv
import json
import os
import secrets
import shlex
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from tests.containers import BASE_IMAGE, needs_containers
from tests.hosting import ROSTER, agent, write_competition
from tests.manual.reader import Reader, examples_of
from tests.support import CORRIDOR, PATIENCE, ROOT

needs_compose = pytest.mark.skipif(
    "FAIRTICK_COMPOSE" not in os.environ and os.environ.get("CI") != "true",
    reason='needs Compose; as root on Debian: eval "$(.ci/podman)"; eval "$(.ci/compose)"',
)
pytestmark = [needs_containers, needs_compose]
OFFLINE = ("--file", ROOT / "tests/fixtures/compose-offline.yml")


def compose_command(*arguments):
    files = ["--env-file", os.devnull, "--file", ROOT / "docker-compose.yml"]
    return list(map(str, [os.environ["FAIRTICK_COMPOSE"], *files, *arguments]))


def compose(*arguments, code=0):
    command = compose_command(*arguments)
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == code, done.stderr
    return done


def test_it_has_no_default_password(monkeypatch):
    monkeypatch.delenv("FAIRTICK_DATABASE_PASSWORD", raising=False)
    assert "put a password for Postgres in .env" in compose("config", code=1).stderr


def test_only_the_web_port_is_published_and_workers_cannot_reach_the_database(monkeypatch):
    monkeypatch.setenv("FAIRTICK_DATABASE_PASSWORD", "sesame")
    services = json.loads(compose("config", "--format", "json").stdout)["services"]
    ports = [(name, port) for name, each in services.items() for port in each.get("ports", [])]
    assert [(name, port["host_ip"], port["target"]) for name, port in ports] == [
        ("server", "127.0.0.1", 8000)
    ]
    assert {name for name, each in services.items() if "sesame" in str(each)} == {
        "server",
        "postgres",
    }
    assert services["worker"]["networks"].keys().isdisjoint(services["postgres"]["networks"])
    assert all("healthcheck" in each for each in services.values() if "restart" in each)


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Brings everything up as the docs say to, and returns the server's working folder."""
    files = tmp_path / "files"
    files.mkdir()
    project = f"fairtick-{secrets.token_hex(4)}"
    variables = {
        "COMPOSE_PROJECT_NAME": project,
        "FAIRTICK_BASE": BASE_IMAGE,
        "FAIRTICK_DATABASE_PASSWORD": "p@ss/word:%",
        "FAIRTICK_ENGINE_SOCKET": os.environ["DOCKER_HOST"].removeprefix("unix://"),
        "FAIRTICK_FILES": files,
        "POSTGRES_PROGRAMS": max(Path("/usr/lib/postgresql").glob("*/bin")),
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    for path in Path(CORRIDOR).parent.glob("corridor*"):
        shutil.copy(path, files)
    write_competition(files, ladder={"games": ["corridor.txt"]}).rename(tmp_path / "spring.toml")
    stand_ins = {
        "docker compose build && ": "",  # .ci/compose has
        "docker compose": shlex.join(compose_command(*OFFLINE)),
        "--detach": "--detach --no-build --scale worker=2",
        "sudo ": "",
    }
    example = examples_of("docs/cluster.md")[-1:]
    try:
        with ThreadPoolExecutor(1) as thread:
            starting = thread.submit(Reader(tmp_path).follow, example, stand_ins=stand_ins)
            deadline = time.monotonic() + PATIENCE / 2
            unwell = {"postgres-1", "scheduler-1", "server-1", "worker-1"}
            while unwell and time.monotonic() < deadline:
                if wait([starting], timeout=1).done:
                    starting.result()  # raises if it has failed
                unwell = {name for name in unwell if not is_healthy(f"{project}-{name}")}
        assert "Games of ladder: corridor" in starting.result()
        assert not unwell
        yield files
    finally:
        print(compose(*OFFLINE, "logs").stdout)
        compose(*OFFLINE, "down", "--volumes", "--timeout", 1)


def is_healthy(container):
    """Without systemd, Podman runs a health check only when asked."""
    check = ["podman", "healthcheck", "run", container]
    return subprocess.run(check, capture_output=True).returncode == 0


def test_a_submission_is_played_through_the_server_postgres_scheduler_and_workers(files):
    def on_server(*arguments):
        return compose(*OFFLINE, "exec", "-T", "server", "fairtick", *arguments).stdout

    (files / "agent.py").write_bytes(agent("RIGHT"))
    (files / "roster.csv").write_text(ROSTER)
    on_server("competition", "roster", "roster.csv")
    with (files / "tokens.csv").open(encoding="utf-8-sig") as file:
        token = next(csv.DictReader(file))["token"]
    as_ada = ("exec", "-T", "--env", f"FAIRTICK_TOKEN={token}", "server", "fairtick")
    submit = ("submit", "agent.py", "--server", "http://127.0.0.1:8000", "--json")
    assert json.loads(compose(*OFFLINE, *as_ada, *submit).stdout)["status"] == "ready"
    on_server("league", "watch", "cup-ladder")
    [row] = json.loads(on_server("leaderboard", "cup-ladder", "--json"))["standings"]
    assert (row["matches"], row["wins"], row["forfeits"]) == (1, 1, 0)
    assert "Worker tls://" in compose(*OFFLINE, "logs", "server").stdout

    # Two containers may play each other only where a worker finds its siblings' control groups.
    sibling = compose(*OFFLINE, "ps", "--quiet", "scheduler").stdout.strip()
    find = "from fairtick_server.containers.groups import find_group\n"
    find += f"assert all(find_group({sibling!r}, each) for each in ('cpuacct', 'memory'))"
    compose(*OFFLINE, "exec", "-T", "worker", "python3", "-c", find)
