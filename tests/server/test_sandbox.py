"""Agents in real containers: what they can see, and what comes of their misbehaviour."""

import json
import os
from concurrent.futures import wait

import pytest
from tests.containers import contained, image_of, match_folders, needs_containers
from tests.support import RACE, fairtick, match_spec, play, wait_until

from fairtick.protocol import ClockRules
from fairtick.replay import Replay
from fairtick_server.containers.sandbox import MAX_PROCESSES, MEMORY_MB, SCRATCH_MB
from fairtick_server.playing.agents import image_agent
from fairtick_server.playing.log import MAX_LOG_BYTES
from fairtick_server.playing.play import play_match
from fairtick_server.playing.slots import Slots, available_cores

pytestmark = needs_containers
needs_two_cores = pytest.mark.skipif(available_cores() < 2, reason="needs a core for each agent")

ROOMY = ClockRules(move_ms=30_000, bank_ms=30_000)
BRISK = ClockRules(move_ms=500, bank_ms=500)
IMPORTS = "import json, socket, subprocess, threading, hashlib"
SPIN = """
def spin():
    block = bytes(1 << 20)
    while True:
        hashlib.sha256(block)  # which lets go of the interpreter's lock
def start_spinning():
    go = threading.Event()
    for _ in range(64):
        threading.Thread(target=lambda: go.wait() and spin(), daemon=True).start()
    go.set()
"""
CONNECT = """
def connect():
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(os.environ["FAIRTICK_MATCH_SOCKET"])
    return connection
"""
# Every attempt is bounded, so that it ends even where a limit does not hold.
MISDEEDS = {
    "loop": ("while True: pass", BRISK, "used up its 500 ms of overtime", ""),
    "fork": (
        f"for _ in range({2 * MAX_PROCESSES}): subprocess.Popen(['sleep', '60'])",
        ROOMY,
        "exited with code 1",
        "Resource temporarily unavailable",
    ),
    "memory": (
        f"kept = [b'x' * 2**20 for _ in range({MEMORY_MB + 200})]",
        ROOMY,
        "ran out of memory",
        "",
    ),
    "disk": (
        f"open('/tmp/big', 'wb').writelines([bytes(2**20)] * {SCRATCH_MB['/tmp'] + 50})",
        ROOMY,
        "exited with code 1",
        "No space left on device",
    ),
    "log": (
        "for _ in range(400): print('x' * 100_000)\ntime.sleep(60)",
        ROOMY,
        "printed over 16 MB",
        "bytes left out",
    ),
    "header": (
        "connect().sendall(b'POST / HTTP/1.1\\r\\nx: ' + b'x' * 10**7)",
        ROOMY,
        "flooded the referee",
        "",
    ),
    "requests": (
        "connect().sendall(b'GET / HTTP/1.1\\r\\n\\r\\n' * 200_000)",
        BRISK,
        ("flooded the referee", "used up its 500 ms of overtime"),
        "",
    ),
    "connections": (
        "kept = [connect() for _ in range(100)]\ntime.sleep(60)",
        ROOMY,
        "flooded the referee",
        "",
    ),
    "threads": ("start_spinning()\ntime.sleep(60)", BRISK, "used up its 500 ms of overtime", ""),
}


@pytest.fixture(scope="module")
def checks():
    """What `fairtick doctor` finds. It fails unless the limits hold, as seen from inside."""
    found = json.loads(fairtick("doctor", "--moves", 2, "--json").stdout)["checks"]
    return {check["name"]: check["detail"] for check in found}


def test_the_sandbox_is_as_documented(checks):
    for name in ("network", "root", "capabilities", "new privileges", "writable root"):
        assert checks[f"agent's {name}"] == "no"
    limits = [checks[f"agent's {name}"] for name in ("cores", "memory (MB)", "processes")]
    assert limits == ["1", "1024", "128"]
    assert 256 <= int(checks["agent's scratch (MB)"]) <= sum(SCRATCH_MB.values())


def test_a_python_agent_has_its_forward_model_and_joins_in_3_s_without_compiling(tmp_path):
    act = "state.step('RIGHT'); print(state.tick, end=' '); return 'RIGHT'"
    agent = contained(tmp_path, "quick", act)
    for _ in range(5):  # a busy machine can slow one start, but compiling would slow them all
        replay, [log] = play(agent, clock=ROOMY, join_seconds=3)
        if replay.ticks:
            break
    replay.verify()
    assert (replay.seats[0].outcome, log) == ("win", "1 2 3 4 5 6 ")
    assert not match_folders()


@needs_two_cores
def test_an_agent_sees_no_other_socket_and_nothing_of_the_servers(tmp_path, home, monkeypatch):
    monkeypatch.setenv("SERVERS_SECRET", "secret")
    (home / "admin.token").write_text("secret")
    act = f"""
        if state.tick == 0:
            find = "find / -path /proc -prune -o -path /sys -prune -o -type s -printf '%p %i '"
            self.attach(
                sockets=subprocess.run(find, shell=True, capture_output=True).stdout.split(),
                interfaces=[name for _, name in socket.if_nameindex()],
                host_files=[os.path.exists(each) for each in {[str(home), __file__]!r}],
                processes=sum(name.isdigit() for name in os.listdir("/proc")),
                environment=list(os.environ),
                writable=[os.access(each, os.W_OK) for each in ("/", "/agent", "/fairtick")],
                cores=list(os.sched_getaffinity(0)),
            )
        return "RIGHT"
    """
    agent = contained(tmp_path, "looker", act, IMPORTS)
    first, second = (
        s.figures.moves[0] for s in play(agent, agent, game=RACE, clock=ROOMY)[0].seats
    )
    for seen in (first, second):
        assert seen["sockets"][::2] == ["/fairtick/referee.sock"]
        assert (seen["interfaces"], seen["processes"]) == (["lo"], 2)
        assert not any(seen["host_files"] + seen["writable"])
        assert not {"SERVERS_SECRET", "FAIRTICK_HOME"} & set(seen["environment"])
    assert first["sockets"] != second["sockets"]
    assert first["cores"] != second["cores"]


@needs_two_cores
@pytest.mark.usefixtures("checks")
def test_each_misdeed_is_a_recorded_loss_and_spares_the_match_beside_it(tmp_path):
    # It thinks for 100 ms of each move, until the test puts a file into its folder.
    act = """
        time.sleep(0.3)
        until = time.process_time() + 0.1
        while time.process_time() < until: pass
        return "RIGHT" if os.path.exists("/agent/finish") else "NIL"
    """
    clock = ClockRules(move_ms=1300, bank_ms=1000)
    beside = match_spec(contained(tmp_path, "good", act), clock=clock, max_ticks=10_000)
    with Slots(1) as slots:
        neighbour = slots.submit(play_match, beside)
        wait_until(lambda: any((each / "agent/agent.py").exists() for each in match_folders()))
        [folder] = match_folders()
        for name, (misdeed, rules, reason, evidence) in MISDEEDS.items():
            act = f"if state.tick < 2: return 'RIGHT'\n{misdeed}\nreturn 'RIGHT'"
            agent = contained(tmp_path, name, act, IMPORTS + SPIN + CONNECT)
            replay, [log] = play(agent, clock=rules)  # a void match would raise
            [seat] = replay.seats
            assert (name, replay.ticks, seat.outcome) == (name, 2, "loss")
            assert seat.reason.startswith(reason), log
            assert evidence in log
            assert len(log) < MAX_LOG_BYTES + 100
        assert not wait([neighbour], timeout=0).done
        (folder / "agent/finish").touch()
        [seat] = Replay.from_bytes(neighbour.result().replay).seats
    assert (seat.outcome, seat.late_ticks) == ("win", [])
    assert not match_folders()


@pytest.mark.usefixtures("checks")
def test_spinning_threads_are_no_excuse_for_answering_at_45_ms(tmp_path):
    # In CPU time, so that the answer takes 45 ms even on a host that really stalls.
    act = """
        until = time.process_time() + 0.045
        if state.tick == 0: start_spinning()
        while time.process_time() < until: time.sleep(0.001)
        return "NIL"
    """
    agent = contained(tmp_path, "spinner", act, IMPORTS + SPIN)
    replay, _ = play(agent, clock=ClockRules(setup_ms=0, bank_ms=120_000), max_ticks=8)
    assert (replay.seats[0].late_ticks, replay.seats[0].excused_ticks) == (list(range(8)), [])


@pytest.mark.parametrize(
    ("command", "join_seconds", "reason", "evidence"),
    [
        ('["sh", "-c", "echo oops >&2; exit 1"]', 60, "exited with code 1", "oops"),
        ('["/missing"]', 60, "exited with code", "No such file"),
        ('["sleep", "600"]', 0.5, "did not join within 0.5 s", ""),
    ],
)
def test_an_image_that_never_joins_forfeits(tmp_path, command, join_seconds, reason, evidence):
    agent = image_agent("bad", image_of(tmp_path, f"CMD {command}"))
    cores = os.sched_getaffinity(0)
    replay, [log] = play(agent, clock=ROOMY, join_seconds=join_seconds)
    assert replay.seats[0].reason.startswith(reason)
    assert evidence in log
    assert os.sched_getaffinity(0) == cores


def test_a_long_log_arrives_whole_and_voids_no_match(tmp_path):
    agent = image_agent("loud", image_of(tmp_path, 'CMD ["seq", "10000"]'))
    for _ in range(6):  # it reaches the referee in pieces, whose timing varies
        _, [log] = play(agent, clock=ROOMY)
        assert log.split() == [str(number) for number in range(1, 10_001)]
