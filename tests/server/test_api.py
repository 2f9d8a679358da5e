"""A real server on a loopback port."""

import socket
import stat

import httpx
import pytest
from tests.postgres import DATABASES, new_database, on_both_databases
from tests.support import (
    CORRIDOR,
    fairtick,
    fairtick_json,
    serving,
    started,
    wait_until,
    write_agent,
    write_league,
)

import fairtick_games
from fairtick import Agent
from fairtick.api import Client
from fairtick.errors import ServerError
from fairtick.loop import play
from fairtick_server.heads import MAX_HEAD_BYTES
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import get_run, set_status
from fairtick_server.storage.database import open_database

GAME = fairtick_games.find("arcade/*")[0].name
LEAGUE = f"""
name = "été 100%"
agents = ["idle", "random", "mcts"]
games = ["{GAME}"]
levels = [0, 1]
repeats = 2
max_ticks = 5
clock = {{ calls = 20 }}
"""
NAME = "été 100%"


@pytest.fixture(scope="module", params=DATABASES)
def server(request, tmp_path_factory):
    with (
        new_database(request) as url,
        serving(tmp_path_factory.mktemp("served"), FAIRTICK_DATABASE_URL=url) as server,
        Client(server.url, server.token) as admin,
    ):
        admin.launch(LEAGUE)
        wait_until(lambda: admin.run(NAME).status == "finished")
        yield server


@pytest.fixture
def public(server, monkeypatch):
    monkeypatch.setenv("FAIRTICK_HOME", str(server.home))
    monkeypatch.setenv("FAIRTICK_DATABASE_URL", server.database_url)
    with Client(server.url) as client:
        yield client


def refusal(call, *arguments, **options):
    with pytest.raises(ServerError) as caught:
        call(*arguments, **options)
    return caught.value


def test_the_leaderboard_is_the_same_locally_and_remotely(server, public):
    board = public.leaderboard(NAME)
    assert [row.matches for row in board.standings] == [4, 4, 4]
    assert [table.game for table in board.games] == [GAME]
    assert NAME in [run.league for run in public.leagues()]
    for where in ([], ["--server", server.url]):
        assert fairtick_json("leaderboard", NAME, *where) == board.model_dump(mode="json")


def test_matches_are_paged_and_filtered(public):
    every = list(public.matches(NAME))
    assert len(every) == 12
    assert list(public.matches(NAME, limit=5)) == every
    wanted = [each for each in every if each.level == 1 and each.seats[0].agent == "idle"]
    assert list(public.matches(NAME, agent="idle", level=1, limit=1)) == wanted
    assert list(public.matches(NAME, agent="' OR 1=1 --")) == []


def test_a_finished_runs_replays_figures_and_seed_are_public(server, public):
    match = next(public.matches(NAME, agent="mcts"))
    replay = public.replay(match.id)
    replay.verify()
    [figures] = httpx.get(f"{server.url}/api/v1/matches/{match.id}/figures").json()
    assert figures["moves"]["0"] == replay.seats[0].figures.moves[0] != {}
    assert len(public.run(NAME).seed) == 64


def test_a_servers_replays_can_be_verified_from_another_machine(server, home):
    remote = fairtick_json("replay", "verify", NAME, "--server", server.url)
    assert (remote, list(home.glob("*.sqlite"))) == ({"verified": 12, "failed": []}, [])


def test_headers_are_served_up_to_their_limit_and_refused_past_it(server):
    def reply_to(size, ending):
        with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as connection:
            start = b"GET /healthz HTTP/1.1\r\nX: "
            connection.sendall(start.ljust(size - len(ending), b"x") + ending)
            return connection.recv(12)

    assert reply_to(MAX_HEAD_BYTES, b"\r\n\r\n") == b"HTTP/1.1 200"
    assert reply_to(MAX_HEAD_BYTES + 1, b"") == b"HTTP/1.1 431"


def test_launching_needs_the_admin_token(server, public):
    assert stat.S_IMODE((server.home / "admin.token").stat().st_mode) == 0o600
    with Client(server.url, "wrong") as stranger:
        assert refusal(stranger.launch, LEAGUE).code == "unauthorized"
    assert refusal(public.launch, LEAGUE).code == "unauthorized"


@pytest.mark.parametrize(
    ("old", "new"), [("idle", "cmd:true"), ("idle", __file__), (GAME, CORRIDOR), (GAME, "../*.txt")]
)
def test_a_league_sent_over_http_names_no_path_or_command(server, old, new):
    league = LEAGUE.replace(old, new).replace("{ calls = 20 }", '"standard"')
    with Client(server.url, server.token) as admin:
        assert refusal(admin.launch, league).code == "invalid"


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("leagues/ete/leaderboard", 404),
        ("leagues/%00/leaderboard", 404),
        ("competitions/%00", 404),
        ("leagues/été 100%25?run=9", 404),
        (f"leagues/été 100%25?run={10**30}", 422),
        ("leagues/été 100%25/matches?limit=100000", 422),
        ("leagues/été 100%25/matches?agnt=idle", 422),
        (f"matches/{10**30}", 404),
        ("matches/1/logs", 401),
        ("nowhere", 404),
    ],
)
def test_every_refusal_has_one_shape(server, path, status):
    reply = httpx.get(f"{server.url}/api/v1/{path}")
    assert (reply.status_code, set(reply.json())) == (status, {"code", "message"})


def test_a_league_run_beside_the_server_is_queued_there_and_kept_secret(server, public, tmp_path):
    gate = tmp_path / "gate"
    wait = f"while not os.path.exists({str(gate)!r}): time.sleep(0.02)\nprint('hi'); return 'UP'"
    agents = ["idle", write_agent(tmp_path, "waiting", wait)]
    league = write_league(tmp_path, agents=agents, levels=[0], join_seconds=600)
    with started("league", "run", league) as follower, Client(server.url, server.token) as admin:
        wait_until(lambda: any(run.league == "spring" and run.played for run in public.leagues()))
        [match] = public.matches("spring")
        assert refusal(public.replay, match.id).code == "withheld"
        assert httpx.get(f"{server.url}/api/v1/matches/{match.id}/figures").status_code == 403
        secrets = [admin.run("spring").seed, admin.replay(match.id).key, str(tmp_path)]
        for path in ("", "/spring", "/spring/leaderboard", "/spring/matches"):
            told = httpx.get(f"{server.url}/api/v1/leagues{path}").raise_for_status().text
            assert not any(secret in told for secret in secrets)
        gate.touch()
        output, messages = follower.communicate()
    assert (follower.returncode, "following it" in messages, "waiting" in output) == (0, True, True)
    assert public.replay(match.id).key == secrets[1]


def test_a_practice_match_can_be_played_as_curl_would(server):
    practice = httpx.post(f"{server.url}/api/v1/practice", content=f'{{"game": "{GAME}"}}').json()
    headers = {
        "Authorization": f"Bearer {practice['tokens'][0]}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    with httpx.Client(base_url=practice["url"], headers=headers) as seat:
        welcome = seat.post("join", content='{"observe": true}').json()
        action = welcome["legal_actions"][0]
        turn = seat.post("move", content=f'{{"tick": 0, "action": "{action}"}}').json()
    assert "clock" not in welcome
    assert (turn["tick"], turn["step"]["actions"]) == (1, [action])
    assert turn["observation"] != welcome["observation"]


def test_the_play_loop_takes_up_a_match_that_is_under_way(public):
    class Counting(Agent):
        def act(self, state, budget):
            ticks.append(state.tick)
            if ticks == [0, 1]:
                raise ConnectionError
            return "NIL"

    ticks = []
    practice = public.practice(GAME, max_ticks=3)
    with pytest.raises(ConnectionError):
        play(Counting(), practice.url, practice.tokens[0])
    assert play(Counting(), practice.url, practice.tokens[0]).ending == "finished"
    assert ticks == [0, 1, 1, 2]


def test_practice_is_for_public_games_only(public):
    assert refusal(public.practice, CORRIDOR).code == "not_found"
    assert refusal(public.practice, GAME, level=99).code == "not_found"
    assert refusal(public.practice, GAME, max_ticks=10**9).code == "invalid"


def test_the_openapi_document_lists_the_routes(server):
    paths = httpx.get(f"{server.url}/openapi.json").json()["paths"]
    assert {"/api/v1/play/move", "/api/v1/leagues/{league}/leaderboard"} <= set(paths)


@on_both_databases
def test_a_server_takes_up_a_run_that_a_crash_cut_off_but_not_a_paused_one(home, tmp_path):
    database = open_database()
    for status in ("paused", "running"):
        run_id = launch(database, plan_file(write_league(tmp_path, name=status)))
        set_status(database, get_run(database, run_id), status)
    with serving(home) as server, Client(server.url) as client:
        wait_until(lambda: client.run("running").status == "finished")
        assert [(run.league, run.played) for run in client.leagues()] == [
            ("paused", 0),
            ("running", 4),
        ]


def test_a_taken_port_is_reported(server):
    port = server.url.rpartition(":")[2]
    assert "--port" in fairtick("serve", "--port", port, code=1).stderr
