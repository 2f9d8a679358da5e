"""A real server, real containers and the commands, as an organiser and contestants use them."""

import csv
import json
import os
import stat
import zipfile
from hashlib import sha256

import httpx
import pytest
from tests.containers import BASE_IMAGE, needs_containers
from tests.hosting import ROSTER, SECRET, agent, write_competition
from tests.support import fairtick, fairtick_json, serving, wait_until

from fairtick.api import Client
from fairtick.errors import AgentError, ServerError
from fairtick_cli.packing import kind_of, pack

PLANNER = """
from fairtick import Agent
from helper import score_after

class Planner(Agent):
    def act(self, state, budget):
        print("foresees", score_after(state, 6))
        return "RIGHT"
"""
HELPER = """
def score_after(state, steps):
    while steps and not state.over:
        state.step("RIGHT")
        steps -= 1
    return state.outcomes[0]
"""
IDLER = """
const http = require("http");
const { FAIRTICK_MATCH_URL, FAIRTICK_MATCH_SOCKET, FAIRTICK_SEAT_TOKEN } = process.env;
const options = {
  method: "POST",
  socketPath: FAIRTICK_MATCH_SOCKET,
  headers: { Authorization: `Bearer ${FAIRTICK_SEAT_TOKEN}` },
};
const post = (path, message) => new Promise((resolve) =>
  http.request(`${FAIRTICK_MATCH_URL}/${path}`, options, (reply) =>
    resolve(require("stream/consumers").json(reply))).end(JSON.stringify(message)));
(async () => {
  let position = await post("join", {});
  while (!position.over) position = await post("move", { tick: position.tick, action: "NIL" });
})();
"""


def write_folder(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@needs_containers
def test_a_competition_from_the_roster_to_the_grades(home, tmp_path):
    def as_(who):
        return {"env": {**os.environ, "FAIRTICK_HOME": str(tmp_path / who)}}

    python = write_folder(tmp_path / "python", {"agent.py": PLANNER, "helper.py": HELPER})
    dockerfile = 'ARG BASE\nFROM ${BASE}\nCOPY agent.js /\nCMD ["node", "/agent.js"]\n'
    script = write_folder(tmp_path / "script", {"agent.js": IDLER, "Dockerfile": dockerfile})
    broken = tmp_path / "broken.py"
    broken.write_bytes(agent(top="import no_such_module"))
    (tmp_path / "roster.csv").write_text(ROSTER)
    fairtick("competition", "apply", write_competition(tmp_path))

    with serving(home) as server, Client(server.url) as public:
        fairtick("competition", "roster", "roster.csv", cwd=tmp_path)
        assert stat.S_IMODE((tmp_path / "tokens.csv").stat().st_mode) == 0o600
        with (tmp_path / "tokens.csv").open() as file:
            tokens = {row["full_name"]: row["token"] for row in csv.DictReader(file)}
        for who in ("Ada", "Cy"):
            fairtick("login", server.url, input=tokens[who], **as_(who))

        first = fairtick_json("submit", python, **as_("Ada"))
        assert (first["kind"], first["status"], first["entered"]) == ("folder", "ready", True)
        assert "foresees win" in first["log"]
        second = fairtick_json("submit", script, "--build-arg", f"BASE={BASE_IMAGE}", **as_("Cy"))
        assert (second["kind"], second["status"]) == ("image", "ready")
        refused = fairtick("submit", broken, code=1, **as_("Ada")).stdout
        assert "exited with code 1" in refused
        assert "No module named 'no_such_module'" in refused
        assert "install it in a Dockerfile" in refused

        fairtick("league", "watch", "cup-ladder", "--server", server.url)
        ladder = fairtick_json("competition", "standings", **as_("Cy"))["standings"]
        assert [(row["agent"], row["wins"]) for row in ladder] == [("red #1", 1), ("blue #2", 0)]
        [match] = fairtick_json("submissions", "matches", 1, **as_("Ada"))
        assert "foresees" in fairtick("submissions", "log", match["id"], **as_("Ada")).stdout
        fairtick("submissions", "log", match["id"], code=1, **as_("Cy"))

        fairtick("competition", "close", "final")
        fairtick("league", "watch", "cup-final", "--server", server.url)
        board = public.leaderboard("cup-final")
        assert ([row.agent for row in board.standings], board.games) == (["red #1", "blue #2"], [])
        with pytest.raises(ServerError, match="hidden"):
            list(public.matches("cup-final"))

        fairtick("competition", "grades", cwd=tmp_path)
        with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
            assert [row["rank"] for row in csv.DictReader(file)] == ["1", "1", "2", ""]
        fairtick("competition", "reveal", "final")
        matches = list(public.matches("cup-final"))
        assert [(each.game, each.seats[0].ending) for each in matches] == [(SECRET, "finished")] * 2
        public.replay(matches[0].id).verify()


@needs_containers
def test_an_upload_is_bounded_and_stored_by_its_hash(home, tmp_path):
    fairtick("competition", "apply", write_competition(tmp_path, limits={"upload_mb": 1}))
    with serving(home) as server, Client(server.url, server.token) as admin:
        token = admin.enrol("cup", ROSTER).members[0].token
        url = f"{server.url}/api/v1/competitions/cup/submissions?kind=image"

        def upload(content):
            headers = {"Authorization": f"Bearer {token}"}
            return httpx.post(url, content=content, headers=headers, timeout=600).json()

        def interrupted():
            yield b"not an "
            wait_until(lambda: list(home.glob("submissions/tmp*")))
            assert upload(b"another")["code"] == "busy"
            yield b"image"

        assert upload(bytes(1_000_001))["code"] == "too_large"
        assert upload(iter([bytes(600_000)] * 2))["code"] == "too_large"
        assert upload(b"")["code"] == "invalid"
        assert upload(interrupted())["sha256"] == upload(b"not an image")["sha256"]
        wait_until(lambda: {each.status for each in admin.submissions("cup")} == {"rejected"})
        assert "not a tar file" in admin.submission(1).reason
        stored = [path.name for path in (home / "submissions").iterdir()]
        assert stored == [sha256(b"not an image").hexdigest()]


def test_a_folder_is_packed_without_secrets_and_never_with_a_link(tmp_path):
    names = ["agent.py", "data/table", ".env", ".git/HEAD", "venv/pyvenv.cfg", "Dockerfile"]
    folder = write_folder(tmp_path / "mine", dict.fromkeys(names, ""))
    assert [kind_of(str(folder), build=each) for each in (True, False)] == ["image", "folder"]
    with zipfile.ZipFile(pack(str(folder), "folder", tmp_path)) as archive:
        assert archive.namelist() == ["Dockerfile", "agent.py", "data/table"]
    (folder / "data/way").symlink_to(tmp_path)
    with pytest.raises(AgentError, match="way is a link"):
        pack(str(folder), "folder", tmp_path)


def test_a_new_python_agent_is_built_only_once_its_dockerfile_adds_something(tmp_path):
    fairtick("new", tmp_path / "mine")
    folder, dockerfile = str(tmp_path / "mine"), tmp_path / "mine/Dockerfile"
    dockerfile.write_text("\ufeff# Mine\n" + dockerfile.read_text(), "utf-8", newline="\r\n")
    assert [kind_of(folder, build=each) for each in (None, True)] == ["folder", "image"]
    for changed in (dockerfile, tmp_path / "mine/.dockerignore"):
        before = changed.read_bytes()
        changed.write_bytes(before + b"more\n")
        assert kind_of(folder, build=None) == "image"
        changed.write_bytes(before)


def test_signed_in_an_organiser_edits_the_servers_competition(home, tmp_path):
    file = tmp_path / "cup.toml"
    file.write_text('name = "cup"\n[[phases]]\nname = "a"\nkind = "final"\ngames = ["arcade/floe"]')
    with serving(tmp_path) as server, Client(server.url) as public:
        fairtick("login", f"{server.url}/competitions/cup", input=f"{server.token}\r\n")
        login = home / "login.json"
        login.write_text(login.read_text(), "utf-8-sig")
        fairtick("competition", "apply", file)
        assert [each.name for each in public.competitions()] == ["cup"]
    login.write_text('{"server": 7}')
    assert "login.json is damaged" in fairtick("competition", "show", code=1).stderr


def test_a_stored_token_goes_only_to_its_own_server(home, tmp_path):
    with serving(tmp_path) as server:
        assert "no server to ask" in fairtick("accounts", "list", code=1).stderr
        login = {"server": server.url, "token": server.token}
        (home / "login.json").write_text(json.dumps(login))
        assert fairtick_json("accounts", "list") == []
        other = server.url.replace("127.0.0.1", "localhost")
        assert "needs a token" in fairtick("accounts", "list", "--server", other, code=1).stderr
    killed = {**os.environ, "FAIRTICK_HOME": str(tmp_path)}
    assert "no server to ask" in fairtick("accounts", "list", code=1, env=killed).stderr
