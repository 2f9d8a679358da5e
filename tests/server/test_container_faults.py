"""Faults of ours are never an entrant's loss, and leave no container or socket behind."""

import os
import signal
import socket
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from tests.containers import contained, container_states, image_of, match_folders, needs_containers
from tests.support import RACE, fairtick, match_spec, play, started, wait_until, write_league

from fairtick.protocol import ClockRules
from fairtick_server.containers.claims import remove_leftovers
from fairtick_server.containers.engine import NoEngineError, connect
from fairtick_server.containers.groups import find_group
from fairtick_server.playing.agents import image_agent
from fairtick_server.playing.cpu_time import container_meter
from fairtick_server.playing.kills import MemoryRecord
from fairtick_server.playing.play import play_match
from fairtick_server.playing.slots import Slots, WorkerError
from fairtick_server.playing.spec import VoidMatchError

ROOMY = ClockRules(move_ms=300_000, bank_ms=1000)


def running_container() -> Path:
    """Wait for the test's one container to run, and return its folder."""
    wait_until(match_folders)
    [folder] = match_folders()
    wait_until(lambda: container_states(folder.name) == ["running"])
    assert (folder / "socket/referee.sock").is_socket()
    return folder


def warden_of(folder: Path) -> int:
    """The one process that works in the socket's folder."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder / "socket":
                return int(process.name)
    raise AssertionError("no warden")


class Relay:
    """A socket that passes everything on to the real engine's, until it is cut."""

    def __init__(self, path: Path) -> None:
        with connect() as engine:
            self._engine = engine.api.get_adapter(engine.api.base_url).socket_path
        self._sockets = [socket.create_server(str(path), family=socket.AF_UNIX)]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self) -> None:
        for each in self._sockets:
            with suppress(OSError), each:
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                ends = [self._sockets[0].accept()[0], socket.socket(socket.AF_UNIX)]
                ends[1].connect(self._engine)
                self._sockets += ends
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._copy, args=pair, daemon=True).start()

    def _copy(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(65_536):
                target.sendall(data)


def test_without_an_engine_the_error_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    with pytest.raises(NoEngineError, match=r"No such file.*Install Docker"):
        connect()
    with pytest.raises(VoidMatchError, match="No container engine"):
        play(contained(tmp_path, "a", "return 'UP'"), clock=ROOMY)
    assert "Install Docker" in fairtick("play", "image:mine", "arcade/orchard", code=1).stderr
    assert "Install Docker" in fairtick("doctor", "--moves", 2).stdout


@needs_containers
def test_a_missing_image_voids_the_match():
    with pytest.raises(VoidMatchError, match="could not create a container"):
        play(image_agent("gone", "sha256:" + "0" * 64), clock=ROOMY)
    assert not match_folders()


def test_a_run_folder_that_cannot_be_written_voids_the_match(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FAIRTICK_RUN_FOLDER", str(tmp_path / "file/run"))
    with pytest.raises(VoidMatchError, match="Not a directory"):
        play(contained(tmp_path, "a", "return 'UP'"), clock=ROOMY)


@needs_containers
@pytest.mark.parametrize("fault", ["engine", "warden"])
def test_losing_hold_of_a_container_voids_the_match_and_it_is_removed_later(
    tmp_path, tmp_path_factory, monkeypatch, fault
):
    path = tmp_path_factory.mktemp("relay") / "s"
    relay = Relay(path)
    spec = match_spec(contained(tmp_path, "a", "time.sleep(600)"), clock=ROOMY, join_seconds=300)
    with Slots(1) as slots:
        with monkeypatch.context() as patch:
            patch.setenv("DOCKER_HOST", f"unix://{path}")
            slots.submit(os.getpid).result()
        match = slots.submit(play_match, spec)
        folder = running_container()
        if fault == "warden":
            os.kill(warden_of(folder), signal.SIGKILL)
        else:
            relay.cut()
        with pytest.raises(WorkerError, match=r"container engine could not|died"):
            match.result()
    relay.cut()
    with connect() as engine:
        assert remove_leftovers(engine) == 1
    assert not match_folders() + container_states(folder.name)


@needs_containers
def test_a_container_that_the_engine_is_told_to_kill_voids_its_match(tmp_path):
    spec = match_spec(contained(tmp_path, "a", "time.sleep(600)"), clock=ROOMY, join_seconds=300)
    with Slots(1) as slots, connect() as engine:
        match = slots.submit(play_match, spec)
        engine.api.kill(running_container().name)
        with pytest.raises(WorkerError, match="was told to stop an agent"):
            match.result()


@needs_containers
@pytest.mark.skipif(not Path("/sys/fs/cgroup/memory").is_dir(), reason="needs cgroup version 1")
def test_a_kill_for_memory_below_the_agents_limit_voids_its_match(tmp_path):
    act = """
        while not os.path.exists("/fairtick/go"): time.sleep(0.02)
        kept = [b"x" * 2**20 for _ in range(600)]
    """
    spec = match_spec(contained(tmp_path, "a", act), clock=ROOMY, join_seconds=300)
    with Slots(1) as slots, connect() as engine:
        match = slots.submit(play_match, spec)
        folder = running_container()
        # To the agent this is as a host that has only so much left.
        group = find_group(engine.api.inspect_container(folder.name)["Id"], "memory")
        for name in ("memory.limit_in_bytes", "memory.memsw.limit_in_bytes"):
            (group / name).write_text("400M")
        (folder / "socket/go").touch()
        with pytest.raises(WorkerError, match="This machine ran out of memory"):
            match.result()


@pytest.mark.parametrize(("own", "kills"), [(0, 0), (0, 1), (1, 1)])
def test_a_version_2_group_is_found_and_tells_whose_limit_was_reached(
    tmp_path, monkeypatch, own, kills
):
    monkeypatch.setenv("FAIRTICK_CGROUPS", str(tmp_path))
    (tmp_path / "cgroup.controllers").touch()
    (tmp_path / "libpod-conmon-abc.scope").mkdir()
    (group := tmp_path / "machine.slice/libpod-abc.scope").mkdir(parents=True)
    (group / "memory.events").write_text(f"low 0\nhigh 0\nmax 7\noom {own}\noom_kill {kills}\n")
    (group / "cpu.stat").write_text("usage_usec 2500000\nuser_usec 1\n")
    record = MemoryRecord(find_group("abc", "memory"))
    assert (record.look(), record.reached_limit, record.had_kill) == (True, own, kills)
    assert container_meter(find_group("abc", "cpuacct"))() == 2.5


@needs_containers
def test_two_containers_are_refused_where_their_groups_are_out_of_sight(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRTICK_CGROUPS", str(tmp_path / "nowhere"))
    sleeper = image_agent("sleeper", image_of(tmp_path, 'CMD ["sleep", "600"]'))
    with pytest.raises(VoidMatchError, match=r"cannot play each other here.*FAIRTICK_CGROUPS"):
        play(sleeper, sleeper, game=RACE, clock=ROOMY)
    quitter = image_agent("quitter", image_of(tmp_path, 'CMD ["false"]'))
    replay, _ = play(quitter, quitter, game=RACE, clock=ROOMY, join_seconds=300)
    assert "exited with code 1" in [seat.reason for seat in replay.seats]


@needs_containers
def test_two_contained_agents_share_a_machines_only_core(tmp_path):
    agent = contained(tmp_path, "a", "print(*os.sched_getaffinity(0)); return 'RIGHT'")
    spec = match_spec(agent, agent, game=RACE, clock=ROOMY, join_seconds=300)
    core = min(os.sched_getaffinity(0))
    with Slots(1) as slots:
        slots.submit(os.sched_setaffinity, 0, [core]).result()
        assert slots.submit(play_match, spec).result().logs == [f"{core}\n" * 4] * 2


@needs_containers
def test_nothing_outlives_a_runner_that_is_killed(tmp_path):
    image_id = image_of(tmp_path, 'CMD ["sleep", "600"]')
    league = write_league(
        tmp_path, agents=[f"image:{image_id}"], clock="standard", join_seconds=600
    )
    with started("league", "run", league, "--workers", 1, start_new_session=True) as runner:
        folder = running_container()
        os.killpg(runner.pid, signal.SIGKILL)
        wait_until(lambda: not match_folders())
    assert not container_states(folder.name)
