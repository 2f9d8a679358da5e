import os
import re
import shutil
import sys
import time
import zipfile
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest
from tests.cluster import make_certificate, running_dask
from tests.containers import contained, needs_containers, second_engine
from tests.support import (
    RACE,
    fairtick,
    fairtick_json,
    is_running,
    match_spec,
    started,
    wait_until,
    write_agent,
    write_league,
)

import fairtick_games
from fairtick.errors import AgentError
from fairtick.protocol import ClockRules
from fairtick_server.cluster.belongings import MAX_BYTES
from fairtick_server.cluster.commands import check_needs
from fairtick_server.cluster.parcels import Packer
from fairtick_server.cluster.pool import ClusterPool
from fairtick_server.containers.building import build_folder
from fairtick_server.containers.engine import connect
from fairtick_server.leagues.pools import LocalPool, PoolError, Venue, WithdrawnError
from fairtick_server.leagues.runs import latest_runs
from fairtick_server.playing.agents import image_agent, resolve_agent
from fairtick_server.playing.play import play_match
from fairtick_server.playing.slots import available_cores
from fairtick_server.playing.spec import VoidMatchError
from fairtick_server.storage.database import open_database

ROOMY = ClockRules(move_ms=300_000, bank_ms=1000)
PATIENT = {"clock": ROOMY, "join_seconds": 300}


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """Two workers on one host, each of which takes all its cores for its own."""
    shared = {"FAIRTICK_RUN_FOLDER": str(tmp_path_factory.mktemp("run"))}
    with running_dask(tmp_path_factory.mktemp("dask"), shared) as dask:
        for name in ("one", "two"):
            dask.start_worker(name, threads=available_cores())
        yield dask


@pytest.fixture
def pool(dask):
    with closing(ClusterPool(dask.address)) as pool:
        wait_until(lambda: pool.cores == 2 * available_cores())
        yield pool


def replays(league, folder, *options, **keys):
    fairtick("league", "run", league, *options, **keys)
    files = fairtick_json("replay", "save", "spring", "--out", folder)["files"]
    return [Path(file).read_bytes() for file in files]


def test_a_league_is_the_same_bit_for_bit_on_workers_that_share_no_files(dask, tmp_path):
    (tmp_path / "helper.py").write_text("import deeper\nSTEP = deeper.STEP")
    (tmp_path / "deeper.py").write_text("STEP = 3")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/bias1.txt").write_text("2")
    (tmp_path / "bias2.txt").write_text("1")
    secrets = {".env", "key.pem", "tokens.csv"}
    for name in secrets:
        (tmp_path / name).write_text("secret")
    top = "import helper\nfrom pathlib import Path\n"
    top += "FOUND = [*Path(__file__).parent.glob('*/bias*'), *Path().glob('bias*')]\n"
    top += "BIAS = sum(int(each.read_text()) for each in FOUND)"
    act = "return state.actions[(BIAS + helper.STEP * state.tick + hash('x')) % 4]"
    agents = ["random", write_agent(tmp_path, "moody", f"print(__file__)\n{act}", top)]
    league = write_league(tmp_path, agents=agents, repeats=10, seed=1)

    there = replays(league, tmp_path / "there", "--cluster", dask.address, cwd=tmp_path)
    assert str(dask.folder) in fairtick("replay", "log", 2).stdout
    assert there == replays(league, tmp_path / "here", cwd=tmp_path)
    assert len(there) == 40
    sent = {path.name for path in dask.folder.glob("*/parcels/files-*/**/*")}
    assert sent >= {"moody.py", "helper.py", "deeper.py", "bias1.txt", "bias2.txt"}
    assert not sent & secrets


def test_a_files_folder_is_sent_as_it_stood_and_without_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRTICK_HOME", str(tmp_path / "agent/home"))
    for name in ("agent/home/fairtick.db", "agent/log", "agent/env/pyvenv.cfg", "tables/1"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("before")
    (tmp_path / "agent/linked").symlink_to(tmp_path / "tables")
    (tmp_path / "agent/circle").symlink_to(tmp_path / "agent")
    with closing(Packer()) as packer:
        order, parcels = packer.pack(match_spec(write_agent(tmp_path / "agent", "a", "pass")))
        (tmp_path / "agent/log").write_text("after")
        parcels[order.agents[0]].write(tmp_path / "sent")
    with zipfile.ZipFile(tmp_path / "sent") as sent:
        assert sorted(sent.namelist()) == ["a.py", "linked/1", "log"]
        assert sent.read("log") == b"before"


@pytest.mark.parametrize(
    ("named", "size", "message"),
    [
        ("../tables/*.npy", 0, "workers do not get"),
        ("tables/*.npy", 0, "workers do not get"),
        (".weights", 0, "workers do not get"),
        ("", MAX_BYTES, "has over 10,000 files or 1,000,000,000 bytes"),
    ],
)
def test_a_file_that_would_miss_its_data_is_refused(tmp_path, monkeypatch, named, size, message):
    monkeypatch.chdir(tmp_path)
    for name in ("agent", "agent/.weights", "tables"):
        (tmp_path / name).mkdir()
    with (tmp_path / "agent/large").open("wb") as file:
        file.truncate(size)
    spec = match_spec(write_agent(tmp_path / "agent", "a", f"print({named!r})"))
    with closing(Packer()) as packer, pytest.raises(AgentError, match=message):
        packer.pack(spec)


def test_a_command_plays_only_where_its_script_is_the_same(tmp_path):
    script, log = tmp_path / "bot.py", tmp_path / "log"
    script.write_text("old")
    os.utime(script, (0, 0))
    command = resolve_agent(f"cmd:{sys.executable} bot.py log", tmp_path)
    with closing(Packer()) as packer:
        log.touch()
        os.utime(log, (time.time() + 1,) * 2)
        order, _ = packer.pack(match_spec(command))
    log.write_text("a line")
    check_needs(order.needs)
    script.write_text("newer")
    with pytest.raises(VoidMatchError, match=r"bot\.py differs"):
        check_needs(order.needs)
    script.unlink()
    with pytest.raises(VoidMatchError, match="not sent"):
        check_needs(order.needs)


def test_a_parcel_is_sent_once_and_again_if_the_cache_is_emptied(dask, pool, tmp_path):
    spec = match_spec(write_agent(tmp_path, "once", "return 'RIGHT'"), max_ticks=21)

    def transfers_for_ten_matches():
        def count():
            return sum(dask.log(name).count("function 'store'") for name in ("one", "two"))

        before = count()
        for match in [pool.submit(play_match, spec) for _ in range(10)]:
            assert match.result().seats[0].outcome == "win"
        return (count() - before) // 2  # a piece, and its installation

    for _ in range(2):
        # The level and the agent, to each worker that Dask chose.
        assert sum(transfers_for_ten_matches() for _ in range(3)) in (2, 4)
        for folder in dask.folder.glob("*/parcels"):
            shutil.rmtree(folder)


def test_what_a_worker_lacks_is_never_the_agents_loss(pool, tmp_path):
    (tmp_path / ".table1").touch()
    act = "open(os.path.dirname(__file__) + f'/.table{1}')"
    spec = match_spec(write_agent(tmp_path, "needy", act))
    with pytest.raises(WithdrawnError, match="needy lacks something on the worker: FileNotFound"):
        pool.submit(play_match, spec).result()
    with pytest.raises(VoidMatchError) as last:  # on the other worker, with none left to try
        pool.submit(play_match, spec).result()
    assert last.type is VoidMatchError


def most_at_once(pool, tmp_path, seats):
    """The most agents that were in the middle of a match together."""
    act = """
        if state.tick == 0: print(time.monotonic(), 1)
        time.sleep(0.1)
        if state.tick == 2: print(time.monotonic(), -1)
        return "NIL"
    """
    agent = write_agent(tmp_path, "busy", act)
    solo = match_spec(agent, max_ticks=3, **PATIENT)
    duel = match_spec(agent, agent, game=RACE, max_ticks=3, **PATIENT)
    matches = [pool.submit(play_match, duel if count == 2 else solo) for count in seats]
    lines = [line for each in matches for log in each.result().logs for line in log.splitlines()]
    changes = [int(change) for _, change in sorted(tuple(map(float, x.split())) for x in lines)]
    return max(sum(changes[:end]) for end in range(len(changes)))


def test_workers_on_one_host_never_play_more_seats_than_it_has_cores(pool, tmp_path):
    seats = [1, 2, 1, 1, 2] * available_cores()
    assert 2 <= most_at_once(pool, tmp_path, seats) <= max(available_cores(), 2)


@pytest.mark.parametrize("cores", [1, 2])
def test_two_seats_take_two_slots_or_share_the_only_one(tmp_path, cores):
    with closing(LocalPool(cores)) as pool:
        assert most_at_once(pool, tmp_path, [2, 1, 2, 2]) == 2


@needs_containers
def test_submissions_reach_workers_and_no_core_is_pinned_twice(dask, pool, tmp_path):
    act = """
        print(time.monotonic(), *os.sched_getaffinity(0))
        time.sleep(0.2)
        return "NIL"
    """
    spec = match_spec(contained(tmp_path, "pinned", act), max_ticks=3, **PATIENT)
    matches = [pool.submit(play_match, spec) for _ in range(4)]
    spans = []
    for match in matches:
        (began, core), _, (ended, _) = map(str.split, match.result().logs[0].splitlines())
        spans.append((core, float(began), float(ended)))
    spans.sort()
    assert all(a[0] != b[0] or a[2] < b[1] for a, b in pairwise(spans))
    assert list(dask.folder.glob("*/parcels/files-*/agent.py"))


@needs_containers
def test_an_image_reaches_a_worker_whose_engine_lacks_it(tmp_path):
    shutil.copy(shutil.which("catatonit"), tmp_path)  # a small program that needs no library
    lines = ["FROM scratch", "COPY catatonit /", 'CMD ["/catatonit", "--version"]']
    (tmp_path / "Dockerfile").write_text("\n".join(lines))
    with connect() as engine:
        agent = image_agent("tiny", build_folder(engine, tmp_path))
    with second_engine() as address, running_dask(tmp_path / "dask") as dask:
        dask.start_worker("far", "--no-nanny", DOCKER_HOST=address)
        with closing(ClusterPool(dask.address)) as pool:
            wait_until(lambda: pool.cores)
            for _ in range(2):
                record = pool.submit(play_match, match_spec(agent, **PATIENT)).result()
                assert "catatonit" in record.logs[0]
    [kept] = dask.folder.glob("far/parcels/image-*")
    assert kept.read_text() == agent.target
    assert dask.log("far").count("function 'store'") == 4  # the level and the image, once each


def test_a_match_that_nobody_waits_for_is_killed(dask, tmp_path):
    note = tmp_path / "pid"
    act = f"print(os.getpid(), file=open({str(note)!r}, 'w'), flush=True); time.sleep(600)"
    with closing(ClusterPool(dask.address)) as pool:
        wait_until(lambda: pool.cores)
        pool.submit(play_match, match_spec(write_agent(tmp_path, "slow", act), **PATIENT))
        wait_until(lambda: note.exists() and note.read_text())
    wait_until(lambda: not is_running(int(note.read_text())))


def test_workers_of_another_version_or_with_stalls_are_set_aside_and_reported(tmp_path):
    other = tmp_path / "other/fairtick_games"
    shutil.copytree(Path(fairtick_games.__file__).parent, other)
    with (other / "__init__.py").open("a") as file:
        file.write("RULES_VERSION = 99\n")
    # Only an agent outside the sandbox can do this. Its parent is the referee's fork server.
    act = """
        if os.environ.get("STALLS"):
            referee = int(open(f"/proc/{os.getppid()}/stat").read().rpartition(")")[2].split()[1])
            os.kill(referee, signal.SIGSTOP)
            time.sleep(0.06)
            os.kill(referee, signal.SIGCONT)
        return "NIL"
    """
    agents = [write_agent(tmp_path, "prompt", act, top="import signal")]
    keys = {"levels": [0], "clock": "standard", "max_ticks": 15, "join_seconds": 300}
    league = write_league(tmp_path, agents=agents, stall_share=0.5, **keys)
    with running_dask(tmp_path / "dask") as dask:
        dask.start_worker("old", "--no-nanny", PYTHONPATH=str(other.parent))
        dask.start_worker("shaky", "--no-nanny", STALLS="yes")
        with started("league", "run", league, "--cluster", dask.address) as runner:
            said = ""
            while not ("stalls spoiled" in said and "another version" in said):
                said += (line := runner.stderr.readline())
                assert line, said
            dask.start_worker("sound", "--no-nanny")
            assert runner.wait() == 0
    assert "rules 99 where the runner has 1" in said
    assert re.search(r"is set aside for 10 minutes: stalls spoiled 3 of its last 3", said)
    assert not (dask.folder / "old/parcels").exists()
    [match] = fairtick_json("league", "matches", "spring")
    assert match["seats"][0]["ending"] == "finished"


def test_with_tls_only_holders_of_the_certificate_are_heard(tmp_path):
    ours, theirs = (make_certificate(tmp_path / name) for name in ("ours", "theirs"))
    authority = "DASK_DISTRIBUTED__COMM__TLS__CA_FILE"
    stranger = theirs | {authority: ours[authority]}
    league = write_league(tmp_path)
    with running_dask(tmp_path / "dask", ours) as dask:
        dask.start_worker("one", "--no-nanny")
        run = ("league", "run", league, "--cluster", dask.address)
        assert dask.address.startswith("tls://")
        assert "needs certificates" in fairtick(*run, code=1).stderr
        assert "cannot be reached" in fairtick(*run, code=1, env=os.environ | stranger).stderr
        assert [(run.status, run.played) for run in latest_runs(open_database())] == [("paused", 0)]
        board = fairtick_json(*run, env=os.environ | ours)
    assert [row["matches"] for row in board["standings"]] == [2, 2]


@pytest.mark.parametrize("address", ["", "scheduler", "http://127.0.0.1:8787", "tcp://x:port"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(PoolError, match="is no scheduler's address"):
        Venue(1, address)
