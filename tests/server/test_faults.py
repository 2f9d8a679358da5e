"""Leagues that lose processes, their database or their disk."""

import json
import os
import subprocess
import time
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from tests import faults
from tests.containers import image_of, needs_containers
from tests.hosting import InProcess
from tests.support import (
    fairtick,
    fairtick_json,
    started,
    wait_until,
    write_agent,
    write_league,
)

from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runner import POLL_SECONDS, Runner
from fairtick_server.leagues.runs import active_runs, control, find_run, get_run
from fairtick_server.storage.database import open_database

SLOW = {"clock": "standard", "levels": [0], "stall_share": 1.0, "join_seconds": 600}
needs_root = pytest.mark.skipif(
    os.geteuid() != 0 and os.environ.get("CI") != "true",
    reason="needs root, to mount a small file system",
)


def postgres_of(request, database_url):
    return request.getfixturevalue("postgres") if database_url else None


def test_leagues_lose_nothing_when_their_parts_are_killed(database_url, request, tmp_path):
    with ExitStack() as stack:
        setting = faults.setting_of(stack, tmp_path, postgres_of(request, database_url))
        kinds = 5 if database_url else 2
        assert len(faults.counted_league(setting, 400, kinds, seed=1)) == kinds
        assert len(faults.http_league(setting, 20, min(kinds, 3), seed=1)) >= 2


def test_two_servers_never_both_play(database_url, request, tmp_path):
    moves = tmp_path / "moves"
    moves.touch()
    act = f"""
        with open({str(moves)!r}, "a") as file:
            print(os.environ["SERVER"], file=file)
        time.sleep(0.03)
        return "NIL"
    """
    agents = [write_agent(tmp_path, "telltale", act)]
    fairtick("league", "launch", write_league(tmp_path, agents=agents, repeats=5000, **SLOW))
    database, postgres = open_database(), postgres_of(request, database_url)

    def player_of_two_more_matches():
        before = find_run(database, "spring").played
        wait_until(lambda: find_run(database, "spring").played >= before + 2)
        return moves.read_text().split()[-1]

    def handovers():
        return len(list(groupby(moves.read_text().split()))) - 1

    with ExitStack() as stack:
        servers = {}
        for name in "ab":
            own = {"FAIRTICK_HOME": str(tmp_path / name)} if postgres else {}
            environment = os.environ | own | {"SERVER": name}
            options = ("--port", 0, "--workers", 1)
            servers[name] = stack.enter_context(started("serve", *options, env=environment))
        for server in servers.values():
            assert "http://" in server.stderr.readline()
        player = player_of_two_more_matches()
        assert handovers() == 0
        if postgres:
            postgres.kill()
            postgres.start()
            player_of_two_more_matches()
            # The lock alone is lost, and the database answers as ever.
            holders = "SELECT pid FROM pg_locks WHERE locktype = 'advisory'"
            postgres.execute(f"SELECT pg_terminate_backend(pid) FROM ({holders}) AS holders")
            player_of_two_more_matches()
            player = player_of_two_more_matches()
            assert handovers() <= 2
        before = handovers()
        servers[player].kill()
        assert player_of_two_more_matches() != player
        assert handovers() == before + 1


@contextmanager
def small_disk(megabytes):
    # Not in pytest's temporary folder, which Postgres may not enter.
    with TemporaryDirectory() as folder:
        options = f"size={megabytes}m,mode=700"
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@needs_root
def test_a_full_disk_stops_a_league_and_it_resumes(database_url, request, tmp_path, monkeypatch):
    noisy = write_agent(tmp_path, "noisy", "print(os.urandom(1000).hex()); return 'NIL'")
    league = write_league(tmp_path, agents=[noisy], repeats=100)
    with ExitStack() as stack:
        disk = stack.enter_context(small_disk(40))
        if postgres := postgres_of(request, database_url):
            owner = postgres.folder.stat()
            os.chown(disk, owner.st_uid, owner.st_gid)
            postgres.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
            stack.callback(postgres.execute, "DROP TABLESPACE small")
            url = stack.enter_context(postgres.database("TABLESPACE small"))
            monkeypatch.setenv("FAIRTICK_DATABASE_URL", url)
        else:
            monkeypatch.setenv("FAIRTICK_HOME", str(disk))
        fairtick("league", "launch", league)
        space = os.statvfs(disk)
        (disk / "ballast").write_bytes(bytes(space.f_bavail * space.f_frsize - 2_500_000))

        said = fairtick("league", "run", league, code=1).stderr
        assert "disk is full" in said
        assert "The same command takes it up again" in said
        (disk / "ballast").unlink()
        [stopped] = fairtick_json("league", "list")
        assert 0 < stopped["played"] < 200
        done = fairtick("league", "run", league)
        assert f"Resuming spring, run 1: {stopped['played']}/200" in done.stderr
        assert fairtick_json("replay", "verify", "spring") == {"verified": 200, "failed": []}


@pytest.mark.parametrize("victim", ["os.getpid()", "os.getppid()"], ids=["agent", "fork server"])
def test_a_match_whose_agent_is_killed_once_is_played_again(tmp_path, victim):
    act = f"""
        if not os.path.exists({str(tmp_path / "killed")!r}):
            open({str(tmp_path / "killed")!r}, "w")
            os.kill({victim}, 9)
            time.sleep(600)
        return "RIGHT"
    """
    league = write_league(tmp_path, agents=[write_agent(tmp_path, "a", act)], **SLOW)
    done = fairtick("league", "run", league, "--json")
    assert done.stderr.count("perhaps through no fault of its own") == 1
    assert json.loads(done.stdout)["standings"][0]["wins"] == 1


def test_a_process_that_exits_with_255_is_not_taken_for_an_orphan(tmp_path):
    league = write_league(tmp_path, agents=["cmd:sh -c 'exit 255'"], **SLOW)
    assert "is void" not in fairtick("league", "run", league).stderr
    [match] = fairtick_json("league", "matches", "spring")
    assert match["seats"][0]["reason"] == "exited with code 255"


def test_a_process_is_excused_twice_however_often_its_run_is_resumed(tmp_path):
    database = open_database()
    league = write_league(tmp_path, agents=["idle"], levels=[0])
    run_id, pool = launch(database, plan_file(league)), InProcess()
    play = pool.submit

    def submit(function, spec):
        control(database, get_run(database, run_id), "resume")
        time.sleep(POLL_SECONDS)  # so that the runner sees that between the tries
        match = play(function, spec)
        seats = match.result().seats
        seats[0] = seats[0].model_copy(update={"ending": "crashed", "exit_code": -9})
        assert len(pool.played) <= 3
        return match

    pool.submit, runner = submit, Runner(database, pool)
    while runner.advance(active_runs(database)):
        pass
    assert (len(pool.played), get_run(database, run_id).played) == (3, 1)


@needs_containers
@pytest.mark.parametrize("command", ["kill -9 $$", "exit 137"])
def test_a_contained_agent_that_ends_itself_is_never_excused(tmp_path, command):
    image = image_of(tmp_path, f'CMD ["sh", "-c", "{command}"]')
    league = write_league(tmp_path, agents=[f"image:{image}"], **SLOW)
    assert "is void" not in fairtick("league", "run", league).stderr
    [match] = fairtick_json("league", "matches", "spring")
    assert match["seats"][0]["reason"] == "exited with code 137"
