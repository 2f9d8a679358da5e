"""The referee's routes, with the time supplied by the test."""

import asyncio
import json

import httpx
import pytest
from tests.support import CORRIDOR, DUEL, KEY, RACE

import fairtick_games
from fairtick import chance
from fairtick_server.errors import BusyError
from fairtick_server.practice.lobby import IDLE_SECONDS, MAX_OPEN_MATCHES, Lobby
from fairtick_server.referee.clock import CLOCKS
from fairtick_server.referee.live import LiveMatch
from fairtick_server.referee.match import Match
from fairtick_server.referee.routes import PATH, referee_router
from fairtick_server.web import create_api

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Table:
    def __init__(self, game=CORRIDOR, **options):
        self.now = 0.0
        self.match = Match(fairtick_games.load(game), KEY, CLOCKS["standard"])
        self.live = LiveMatch(self.match, now=lambda: self.now, **options)
        seats = {token: (self.live, index) for index, token in enumerate(self.live.tokens)}
        app = create_api()
        app.include_router(referee_router(seats.get))
        transport = httpx.ASGITransport(app)
        self.http = httpx.AsyncClient(transport=transport, base_url=f"http://referee{PATH}")

    async def post(self, path, seat=0, status=200, after=0.0, content=None, **body):
        self.now += after
        headers = {"Authorization": f"Bearer {self.live.tokens[seat]}"}
        reply = await self.http.post(path, headers=headers, content=content or json.dumps(body))
        assert reply.status_code == status, reply.text
        return reply.json() if reply.content else None


async def test_replies_are_enough_to_follow_the_game():
    table = Table()
    welcome = await table.post("join")
    mirror = fairtick_games.from_definition(welcome["game"]).start()
    assert mirror.digest() == welcome["digest"]
    for tick in range(6):
        turn = await table.post("move", after=0.025, tick=tick, action="RIGHT")
        mirror.step(*turn["step"]["actions"], seed=int(turn["step"]["seed"], 16))
        assert mirror.digest() == turn["digest"]
        assert (turn["verdict"], turn["charged_ms"]) == ("on_time", 25)
    assert (turn["over"], turn["outcomes"], turn["ending"]) == (True, ["win"], "finished")


async def test_an_agent_learns_no_name_no_key_and_no_seed_before_its_tick():
    table = Table()
    told = json.dumps(await table.post("join", observe=True))
    told += json.dumps(await table.post("move", tick=0, action="NIL"))
    assert f"{chance.tick_seed(KEY, 0):016x}" in told
    for secret in (KEY.hex(), f"{chance.tick_seed(KEY, 1):016x}", "corridor", "coin", "moth"):
        assert secret not in told


async def test_one_hiccup_costs_one_tick():
    table = Table()
    await table.post("join")
    await table.post("move", tick=0, action="RIGHT")
    late = await table.post("move", after=0.5, tick=1, action="RIGHT")
    assert (late["verdict"], late["step"]["actions"], late["bank_ms"]) == ("late", ["NIL"], 1540)
    assert (await table.post("move", after=0.039, tick=2, action="RIGHT"))["verdict"] == "on_time"


async def test_repeating_and_rejoining_start_no_new_clock():
    table = Table()
    await table.post("join")
    first = await table.post("move", tick=0, action="RIGHT")
    assert await table.post("move", after=0.02, tick=0, action="LEFT") == first
    assert (await table.post("join", after=0.02))["history"] == [first["step"]]
    assert (await table.post("move", after=0.02, tick=1, action="RIGHT"))["charged_ms"] == 60


async def test_bad_requests_are_refused_and_change_nothing():
    table = Table()
    assert (await table.post("move", status=409, tick=0, action="UP"))["code"] == "out_of_order"
    await table.post("join")
    assert (await table.post("move", status=409, tick=3, action="UP"))["tick"] == 0
    assert "action" in (await table.post("move", status=422, tick=0))["message"]
    await table.post("move", status=422, content=b"\xff not json")
    await table.post("move", status=413, content=b" " * 5000)
    await table.post("figures", status=409)
    assert (await table.http.post("move", json={"tick": 0, "action": "UP"})).status_code == 401
    assert (table.match.tick, table.match.over) == (0, False)


async def test_rubbish_loses_a_ranked_match_but_is_only_refused_in_practice():
    ranked, practice = Table(), Table(practice=True)
    for table in (ranked, practice):
        await table.post("join")
    assert (await ranked.post("move", tick=0, action="Left"))["ending"] == "disqualified"
    assert "'LEFT'" in (await practice.post("move", status=422, tick=0, action="Left"))["message"]
    assert not practice.match.over


async def test_another_rules_version_voids_the_match_only_before_it_is_seen():
    fresh, begun = Table(), Table()
    await begun.post("join")
    for table in (fresh, begun):
        refusal = await table.post("join", status=409, rules_version=-1)
        assert "rebuild your image" in refusal["message"]
    assert fresh.live.void_reason
    assert not begun.live.void_reason


async def test_figures_are_taken_once_and_within_their_limit():
    table = Table()
    await table.post("join")
    table.live.forfeit(0, "crashed", "test")
    await table.post("figures", status=413, moves={0: {"text": "x" * 1_000_000}})
    await table.post("figures", status=204, moves={0: {"depth": 1}})
    await table.post("figures", status=204, moves={0: {"depth": 2}})
    assert table.match.seats[0].figures.moves == {0: {"depth": 1}}


async def test_neither_seat_learns_the_others_action_before_its_own_is_fixed():
    table = Table(RACE)
    await asyncio.gather(table.post("join", 0), table.post("join", 1))
    waiting = asyncio.create_task(table.post("move", 0, tick=0, action="RIGHT"))
    await asyncio.sleep(0.02)
    assert not waiting.done()
    assert (await table.post("join", 1))["history"] == []
    second = await table.post("move", 1, after=1.5, tick=0, action="RIGHT")
    first = await waiting
    assert first["step"] == second["step"]
    assert (first["verdict"], second["verdict"]) == ("on_time", "late")


async def test_a_waiting_seat_is_told_when_the_other_forfeits():
    table = Table(DUEL)
    joining = asyncio.create_task(table.post("join", 1))
    await asyncio.sleep(0.02)
    table.live.forfeit_absent("did not join")
    assert (await joining)["outcomes"] == ["loss", "win"]


async def test_practice_matches_are_capped_and_idle_ones_expire():
    now = 0
    lobby, game = Lobby(now=lambda: now), fairtick_games.load(CORRIDOR)
    kept, ended, idle, *_ = (lobby.open(game, None) for _ in range(MAX_OPEN_MATCHES))
    with pytest.raises(BusyError):
        lobby.open(game, None)
    ended.forfeit(0, "crashed", "test")
    lobby.open(game, None)
    assert lobby.find_seat(ended.tokens[0]) is None

    now = IDLE_SECONDS
    assert lobby.find_seat(kept.tokens[0])
    now += 1
    assert lobby.find_seat(idle.tokens[0]) is None
    assert lobby.find_seat(kept.tokens[0])
