"""Two agents in one match: neither can see the other's move early, or make it late."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from tests.containers import contained, needs_containers
from tests.server.test_sandbox import IMPORTS, ROOMY, SPIN, needs_two_cores
from tests.support import DUEL, KEY, RACE, match_spec, play, write_agent

import fairtick_games
from fairtick.protocol import ClockRules
from fairtick.replay import Replay
from fairtick_server.leagues.pools import Venue
from fairtick_server.playing.play import play_match
from fairtick_server.playing.slots import Slots
from fairtick_server.referee import messages
from fairtick_server.referee.clock import CLOCKS
from fairtick_server.referee.match import Match
from fairtick_server.referee.stalls import StallWatch

REQUESTS = """
def connect():
    if path := os.environ.get("FAIRTICK_MATCH_SOCKET"):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(path)
        return connection
    port = os.environ["FAIRTICK_MATCH_URL"].split(":")[2].split("/")[0]
    return socket.create_connection(("127.0.0.1", int(port)))
def request(path, body):
    token, body = os.environ["FAIRTICK_SEAT_TOKEN"], json.dumps(body)
    return (
        f"POST /api/v1/play/{path} HTTP/1.1\\r\\nHost: 127.0.0.1\\r\\n"
        f"Authorization: Bearer {token}\\r\\nContent-Length: {len(body)}\\r\\n\\r\\n{body}"
    ).encode()
def ask(path, body):
    with connect() as connection:
        connection.sendall(request(path, body))
        reply = http.client.HTTPResponse(connection)
        reply.begin()
        return json.loads(reply.read())
"""
TOP = f"{IMPORTS}, http.client{SPIN}{REQUESTS}"


@pytest.fixture(params=["process", pytest.param("container", marks=needs_containers)])
def entry(request, tmp_path):
    write = contained if request.param == "container" else write_agent
    return lambda name, act: write(tmp_path, name, act, TOP)


@needs_two_cores
def test_waiting_tells_an_agent_nothing_of_its_rivals_move(entry):
    # The rival's move differs between the matches, and has long been with the referee.
    spy = """
        time.sleep(0.2)
        seen = [ask("join", {"observe": True}), ask("move", {"tick": 1, "action": "NIL"})]
        self.attach(seen=seen, cores=list(os.sched_getaffinity(0)))
        return "NIL"
    """
    agent, views = entry("spy", spy), []
    for move in ("UP", "DOWN"):
        rival = entry(move, f"self.attach(cores=list(os.sched_getaffinity(0))); return {move!r}")
        replay, _ = play(rival, agent, game=DUEL, clock=ROOMY, max_ticks=1)
        replay.verify()
        other, own = (seat.figures.moves[0] for seat in replay.seats)
        assert replay.seats[0].actions == [move]
        assert len({*other["cores"]} ^ {*own["cores"]}) == len(other["cores"] + own["cores"]) == 2
        views.append(own["seen"])
    assert views[0] == views[1]
    assert (views[0][0]["history"], views[0][1]["code"]) == ([], "wrong_tick")


@needs_two_cores
def test_a_rival_that_spins_nags_and_dawdles_makes_nobody_late(entry):
    pest = """
        if state.tick == 0: start_spinning()
        nagging = [connect() for _ in range(20)]
        for connection in nagging: connection.sendall(request("join", {"observe": True}))
        time.sleep(0.45)
        for connection in nagging: connection.close()
        return "NIL"
    """
    agents = entry("pest", pest), entry("prompt", "time.sleep(0.02); return 'NIL'")
    clock = ClockRules(move_ms=400, setup_ms=10_000, bank_ms=120_000)
    replay, _ = play(*agents, game=DUEL, clock=clock, max_ticks=4, join_seconds=300)
    pest_seat, prompt_seat = replay.seats
    # A busy machine may stall for long enough to excuse one of the pest's moves.
    assert sorted(pest_seat.late_ticks + pest_seat.excused_ticks) == [1, 2, 3]
    assert prompt_seat.late_ticks == []


def test_the_referees_work_for_a_seat_is_not_on_the_other_seats_clock(tmp_path, monkeypatch):
    def slowly(match, index, observe, weights, welcome=messages.welcome):
        until = time.thread_time() + (0.5 if observe else 0)
        while time.thread_time() < until:
            pass
        return welcome(match, index, observe, weights)

    monkeypatch.setattr(messages, "welcome", slowly)
    nagging = "if state.tick: ask('join', {'observe': True})\nreturn 'NIL'"
    agents = [
        write_agent(tmp_path, "nagger", nagging, TOP),
        write_agent(tmp_path, "prompt", "time.sleep(0.2 * state.tick); return 'NIL'"),
    ]
    clock = ClockRules(move_ms=450, setup_ms=10_000, bank_ms=120_000)
    nagger, prompt = play(*agents, game=DUEL, clock=clock, max_ticks=2)[0].seats
    assert (nagger.late_ticks, prompt.late_ticks) == ([1], [])


@pytest.mark.parametrize(
    ("rivals_cpu", "referees_cpu", "action", "stalls"),
    [(0.2, 0, "UP", {}), (0.05, 0, "UP", {1: 150}), (0, 0.197, "NIL", {})],
)
def test_no_agent_can_make_a_stall(rivals_cpu, referees_cpu, action, stalls):
    """The referee's timer is 200 ms late, and the second seat's move takes 210."""
    match = Match(fairtick_games.load(DUEL), KEY, CLOCKS["standard"])
    for seat in (0, 1):
        match.submit(seat, "NIL")
    used = own = 0.0

    async def start_watch():
        return StallWatch([lambda: used, lambda: 0.0], match, now=lambda: 0.0, own_cpu=lambda: own)

    watch = asyncio.run(start_watch())
    match.start_clock(1, 0.0)
    used, own = rivals_cpu, referees_cpu
    watch.look(0.2)
    match.submit(1, "UP", 0.21)
    seat = match.seats[1]
    assert (seat.actions[1], seat.stalls, seat.excused_ticks) == (action, stalls, list(stalls))


@needs_two_cores
@pytest.mark.parametrize("busy", ["thread", "child"])
def test_what_the_server_uses_of_a_seats_core_is_not_on_its_clock(tmp_path, busy):
    rules = ClockRules(move_ms=2000, setup_ms=10_000, bank_ms=120_000)
    agents = "idle", write_agent(tmp_path, "slow", "time.sleep(2.04 * state.tick); return 'NIL'")
    spec = match_spec(*agents, game=DUEL, clock=rules, max_ticks=2, join_seconds=300)
    allowed = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, allowed)
        os.sched_setaffinity(0, sorted(allowed)[:2])
        slots = stack.enter_context(Slots(1))
        alone = Replay.from_bytes(slots.submit(play_match, spec).result().replay).seats[1]
        Venue(1).make_way()
        match = slots.submit(play_match, spec)
        if busy == "child":
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: 0"]))
            stack.callback(spinner.kill)
        while busy == "thread" and not match.done():
            pass
        seat = Replay.from_bytes(match.result().replay).seats[1]
    assert alone.late_ticks + alone.excused_ticks == [1]
    assert seat.late_ticks + seat.excused_ticks == []


@pytest.mark.parametrize("seat", [0, 1])
def test_whoever_takes_a_counted_worker_down_forfeits(tmp_path, seat):
    agents = ["random"]
    agents.insert(seat, write_agent(tmp_path, "bomb", "return os._exit(7) if state.tick else 'UP'"))
    with Slots(1) as slots:
        record = slots.submit(play_match, match_spec(*agents, game=DUEL)).result()
    results = [(each.outcome, each.ending, each.exit_code) for each in record.seats]
    assert (results.pop(seat), results) == (("loss", "crashed", 7), [("win", "finished", None)])
    Replay.from_bytes(record.replay).verify()


def test_a_quitters_partner_has_no_outcome_and_older_replays_still_verify(tmp_path):
    replay, _ = play("idle", write_agent(tmp_path, "quitter", "sys.exit()"), game=RACE)
    assert [seat.outcome for seat in replay.seats] == [None, "loss"]
    replay.verify()
    replay.seats[0].outcome = "win"
    replay.verify()
