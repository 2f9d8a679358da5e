"""Whole matches with real agents, in their own processes and in this one."""

import os
import sys
from pathlib import Path

import pytest
from tests.support import COUNTED, RACE, ROOT, is_running, play, wait_until, write_agent

from fairtick.protocol import MAX_FIGURE_BYTES, ClockRules, CountedClock
from fairtick_server.playing.log import MAX_LOG_BYTES
from fairtick_server.playing.slots import Slots, WorkerError
from fairtick_server.playing.spec import VoidMatchError
from fairtick_server.referee.figures import MAX_FIGURE_DEPTH

ROOMY = ClockRules(move_ms=5000, bank_ms=5000)
BOTH_WAYS = pytest.mark.parametrize("clock", [ROOMY, COUNTED], ids=["timed", "counted"])
BARE_CLIENT = f"cmd:{sys.executable} {ROOT / 'examples/bare_client.py'}"


def test_a_match_is_the_same_over_http_and_in_process():
    timed, counted = (play("random", clock=clock)[0] for clock in (ROOMY, COUNTED))
    timed.verify()
    assert len(set(timed.seats[0].actions)) > 1
    assert (timed.seats[0].actions, timed.digests) == (counted.seats[0].actions, counted.digests)


def test_real_sleep_is_judged_by_the_real_clock(tmp_path):
    agent = write_agent(tmp_path, "slow", "time.sleep(1.5 * (state.tick == 2)); return 'RIGHT'")
    for _ in range(20):  # a busy machine may stall for long enough to excuse the move
        [seat] = play(agent, clock=ClockRules(move_ms=1000, bank_ms=20_000))[0].seats
        if not seat.excused_ticks:
            break
    assert (seat.late_ticks, seat.actions[2], seat.outcome) == ([2], "NIL", "win")
    assert seat.charged[2] >= 1500


def test_the_budget_is_most_of_the_move(tmp_path):
    agent = write_agent(tmp_path, "a", "self.attach(left=budget.seconds_left); return 'RIGHT'")
    figures = play(agent, clock=ROOMY)[0].seats[0].figures.moves
    assert [2.5 < move["left"] < 5 for move in figures.values()] == [True] * 6


@BOTH_WAYS
@pytest.mark.parametrize(
    ("fault", "ending", "evidence"),
    [
        ("sys.exit(3)", "crashed", ("exited with code 3", "raised SystemExit")),
        ("1 / 0", "crashed", ("exited with code 1", "raised ZeroDivisionError")),
        ("return 'DANCE'", "disqualified", ("sent 'DANCE', which is no action",)),
        ("return None", "disqualified", ("sent 'None', which is no action",)),
        ("return 'x' * 10**6", "disqualified", (f"sent '{'x' * 64}', which is no action",)),
    ],
)
def test_a_fault_is_a_recorded_loss(tmp_path, clock, fault, ending, evidence):
    agent = write_agent(tmp_path, "bad", f"if state.tick < 3: return 'RIGHT'\n{fault}")
    replay, [log] = play(agent, clock=clock)
    replay.verify()
    [seat] = replay.seats
    assert (replay.ticks, seat.outcome, seat.ending, seat.score) == (3, "loss", ending, 1)
    assert seat.reason in evidence
    assert ("ZeroDivisionError" in log) == (fault == "1 / 0")


@BOTH_WAYS
def test_a_file_that_cannot_be_imported_crashes(tmp_path, clock):
    replay, [log] = play(write_agent(tmp_path, "bad", "return ("), clock=clock)
    assert (replay.ticks, replay.seats[0].ending) == (0, "crashed")
    assert "SyntaxError" in log


def test_a_hanging_agent_is_disqualified_and_nothing_of_it_is_left(tmp_path):
    act = "print(os.getpid(), subprocess.Popen(['sleep', '600']).pid)\nwhile True: pass"
    agent = write_agent(tmp_path, "hang", act, top="import subprocess")
    replay, [log] = play(agent, clock=ClockRules(limit_ms=50))
    assert replay.seats[0].reason == "went over the limit of 50 ms"
    agent_id, child_id = map(int, log.split())
    wait_until(lambda: not is_running(agent_id) and not is_running(child_id))


def test_hanging_under_a_counted_budget_disqualifies_too(tmp_path):
    agent = write_agent(tmp_path, "hang", "while True: pass")
    replay, _ = play(agent, clock=CountedClock(unit="calls", count=1), join_seconds=0.2)
    assert (replay.seats[0].ending, replay.seats[0].reason) == ("disqualified", "never answered")


@pytest.mark.parametrize(
    ("command", "join_seconds", "reason", "exit_code"),
    [
        ("sleep 600", 0.2, "did not join within 0.2 s", None),
        ("true", 60, "exited with code 0", 0),
        ("sh -c 'kill -9 $$'", 60, "was killed by signal 9", -9),
    ],
)
def test_a_command_that_never_joins_forfeits(command, join_seconds, reason, exit_code):
    [seat] = play(f"cmd:{command}", clock=ROOMY, join_seconds=join_seconds)[0].seats
    assert (seat.outcome, seat.exit_code) == ("loss", exit_code)
    assert seat.reason.startswith(reason)


def test_the_documented_client_needs_no_engine():
    replay, _ = play(BARE_CLIENT, clock=ROOMY)
    assert replay.seats[0].ending == "finished"
    assert set(replay.seats[0].actions) <= {"LEFT", "RIGHT", "UP", "DOWN"}


def test_an_agent_with_other_rules_gets_no_loss(tmp_path):
    top = "import fairtick_games; fairtick_games.RULES_VERSION = -1"
    with pytest.raises(VoidMatchError, match="rebuild your image"):
        play(write_agent(tmp_path, "old", "return 'UP'", top), clock=ROOMY)


@BOTH_WAYS
def test_printing_goes_to_a_bounded_log(tmp_path, clock, capfd):
    act = "print('tick', state.tick); print('x' * 50_000, file=sys.stderr); return 'RIGHT'"
    replay, [log] = play(write_agent(tmp_path, "loud", act), clock=clock)
    assert replay.seats[0].outcome == "win"
    assert log.startswith("tick 0\n")
    assert "bytes left out" in log
    assert len(log) < MAX_LOG_BYTES + 100
    assert "tick 0" not in "".join(capfd.readouterr())


@BOTH_WAYS
def test_figures_are_kept_as_they_were_when_attached(tmp_path, clock):
    act = """
        SEEN.append(state.tick)
        self.attach(seen=SEEN, array=numpy.ones(2), undefined=float("nan"))
        return "RIGHT"
    """
    agent = write_agent(tmp_path, "a", act, top="import numpy\nSEEN = []")
    figures = play(agent, clock=clock)[0].seats[0].figures
    assert figures.moves[1] == {"seen": [0, 1], "array": [1, 1], "undefined": None}
    assert (len(figures.moves), figures.truncated) == (6, False)


@BOTH_WAYS
def test_figures_past_the_limit_are_dropped_and_marked(tmp_path, clock):
    act = f"self.attach(text='x' * {MAX_FIGURE_BYTES // 3}); return 'RIGHT'"
    [seat] = play(write_agent(tmp_path, "a", act), clock=clock)[0].seats
    assert (list(seat.figures.moves), seat.figures.truncated, seat.outcome) == ([0, 1], True, "win")


@BOTH_WAYS
@pytest.mark.parametrize(("depth", "kept"), [(MAX_FIGURE_DEPTH, 6), (198, 0)])
def test_no_depth_of_figures_spoils_the_replay_or_the_result(tmp_path, clock, depth, kept):
    top = f"import json; NEST = json.loads('[' * {depth - 1} + ']' * {depth - 1})"
    agent = write_agent(tmp_path, "a", "self.attach(nest=NEST); return 'RIGHT'", top)
    [seat] = play(agent, clock=clock)[0].seats
    assert (len(seat.figures.moves), seat.outcome) == (kept, "win")


@BOTH_WAYS
def test_two_seats_each_get_their_own_state_and_the_weights(tmp_path, clock):
    act = """
        state.step("LEFT", "LEFT")  # only a copy
        return "RIGHT"
    """
    agent = Path(write_agent(tmp_path, "a", act))
    start = "    def start(self, state, seat, weights, budget): print(state.seat, seat, weights)\n"
    agent.write_text(agent.read_text() + "\n" + start)
    replay, logs = play(str(agent), str(agent), game=RACE, clock=clock, weights=(0.5,))
    replay.verify()
    assert logs == ["0 0 (0.5,)\n", "1 1 (0.5,)\n"]
    assert [seat.score for seat in replay.seats] == [2, 1]


def test_entrants_in_one_process_each_import_their_own_helpers(tmp_path):
    for action in ("UP", "DOWN"):
        (tmp_path / action).mkdir()
        (tmp_path / action / "helper.py").write_text(f"ACTION = {action!r}")
        agent = write_agent(tmp_path / action, "a", "return helper.ACTION", top="import helper")
        assert play(agent)[0].seats[0].actions[0] == action


def test_counted_matches_record_the_calls_of_each_move(tmp_path):
    act = "while not budget.exhausted(): state.copy().step('LEFT')\nreturn 'RIGHT'"
    assert play(write_agent(tmp_path, "a", act))[0].seats[0].charged == [COUNTED.count] * 6


def test_a_workers_death_fails_its_own_call_alone():
    with Slots(1) as slots:
        first, died, after = (
            slots.submit(*call) for call in ([os.getpid], [os._exit, 1], [os.getpid])
        )
        with pytest.raises(WorkerError, match="died"):
            died.result()
        assert len({first.result(), after.result(), os.getpid()}) == 3
