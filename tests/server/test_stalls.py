"""A host that stands still costs an agent nothing, and spoils a match if it does so often."""

import os
import random
import signal
import threading
import time
from contextlib import closing, contextmanager

import pytest
from tests.containers import contained, needs_containers
from tests.support import CORRIDOR, KEY, fairtick, write_agent, write_league

import fairtick_games
from fairtick.protocol import ClockRules
from fairtick.replay import Replay
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.pools import LocalPool
from fairtick_server.leagues.runner import Runner
from fairtick_server.leagues.runs import active_runs, get_run
from fairtick_server.playing.spec import STALL_SHARE, Conditions
from fairtick_server.rankings.leaderboard import leaderboard_of
from fairtick_server.referee.clock import CLOCKS
from fairtick_server.referee.match import Match
from fairtick_server.storage.database import open_database


def match_of(moves, clock="standard", max_ticks=100):
    """Each move is its time and the stall within it, in milliseconds."""
    match = Match(fairtick_games.load(CORRIDOR, max_ticks=max_ticks), KEY, CLOCKS[clock])
    now = 0.0
    for milliseconds, stalled in [(1, 0), *moves]:
        match.start_clock(0, now)
        now += milliseconds / 1000
        match.note_stall(0, stalled / 1000, now)
        match.submit(0, "LEFT", now)
    return match


@pytest.mark.parametrize(
    ("clock", "move", "late_ticks", "excused_ticks", "ending"),
    [
        ("standard", (30, 10), [], [], "finished"),
        ("standard", (230, 200), [], [1], "finished"),
        ("standard", (245, 200), [1], [], "finished"),
        ("standard", (9030, 9000), [], [1], "finished"),
        ("gvgai", (230, 200), [], [1], "finished"),
        ("gvgai", (251, 200), [], [], "disqualified"),
    ],
)
def test_a_stall_is_left_out_of_the_verdict(clock, move, late_ticks, excused_ticks, ending):
    [seat] = match_of([move], clock).seats
    assert (seat.late_ticks, seat.excused_ticks, seat.ending) == (late_ticks, excused_ticks, ending)
    assert seat.stalls == ({1: move[1]} if ending == "finished" else {})


def test_a_stall_counts_only_for_the_part_and_the_move_that_it_fell_in():
    [seat] = match_of([(10, 500), (45, 0)]).seats
    assert (seat.stalls, seat.late_ticks, seat.clock.bank_ms) == ({1: 10}, [2], 1995)


@pytest.mark.parametrize(
    ("ticks", "held_up", "spoiled"),
    [(10, 3, False), (10, 4, True), (200, 10, False), (200, 11, True)],
)
def test_a_match_is_spoiled_past_a_small_share(ticks, held_up, spoiled):
    match = match_of([(230, 200)] * held_up + [(30, 20)] * ticks, max_ticks=ticks)
    assert match.state.over
    assert bool(match.spoiled(STALL_SHARE)) == spoiled


def test_forfeiting_a_spoiled_match_earns_no_replay():
    match = match_of([(230, 200)] * 20)
    match.forfeit(0, "crashed", "quit")
    assert not match.spoiled(STALL_SHARE)


@contextmanager
def freezing_at_random(process_id):
    stop, chance = threading.Event(), random.Random(7)

    def freeze():
        while not stop.wait(chance.uniform(0.1, 0.3)):
            os.kill(process_id, signal.SIGSTOP)
            time.sleep(0.2)
            os.kill(process_id, signal.SIGCONT)

    thread = threading.Thread(target=freeze)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize("place", ["process", pytest.param("container", marks=needs_containers)])
def test_freezing_the_referee_costs_a_prompt_agent_nothing(tmp_path, place):
    # It wins on the last tick, so one lost move would lose the match, and one freeze disqualify.
    act = "time.sleep(0.015); return 'RIGHT' if state.tick >= 30 else 'NIL'"
    agents = [write_agent(tmp_path, "prompt", act)]
    plan = plan_file(write_league(tmp_path, agents=agents, levels=[0], repeats=2, max_ticks=36))
    plan.conditions = Conditions(clock=ClockRules(move_ms=170, limit_ms=180), stall_share=0.5)
    if place == "container":
        plan.entrants = [contained(tmp_path, "prompt", act)]
    database = open_database()
    run_id = launch(database, plan)
    with closing(LocalPool(1)) as pool:
        runner, slots = Runner(database, pool), pool.slots
        slots.submit(fairtick_games.warm_up).result()
        with freezing_at_random(slots.submit(os.getpid).result()):
            while runner.advance(active_runs(database)):
                pass

    [row] = leaderboard_of(database, get_run(database, run_id)).standings
    assert (row.matches, row.wins, row.late_moves, row.forfeits) == (2, 2, 0, 0)
    fairtick("replay", "save", "spring", "--out", tmp_path / "kept")
    seats = [Replay.load(path).seats[0] for path in (tmp_path / "kept").iterdir()]
    held_up = [seat.stalls[tick] for seat in seats for tick in seat.excused_ticks]
    assert max(held_up) > 150


def test_after_three_spoiled_tries_a_match_is_unplayed(tmp_path):
    # Only an agent outside the sandbox can do this. Its parent is the referee's fork server.
    act = """
        referee = int(open(f"/proc/{os.getppid()}/stat").read().rpartition(")")[2].split()[1])
        os.kill(referee, signal.SIGSTOP)
        time.sleep(0.06)
        os.kill(referee, signal.SIGCONT)
        return "NIL"
    """
    agents = [write_agent(tmp_path, "stalled", act, top="import signal")]
    league = write_league(tmp_path, agents=agents, levels=[0], clock="standard", max_ticks=15)
    said = fairtick("league", "run", league, "--workers", 1, code=1).stderr
    assert said.count("is void: Stalls of this machine") == 3
    assert "The run is incomplete: 0 of 1 matches have a result" in said
