"""Kills the parts of a league with SIGKILL at seeded random moments, and checks its results.

The full form, which takes some minutes: python -m tests.faults [--seed N]
"""

import argparse
import os
import random
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import Engine, func, select
from tests.cluster import Dask, kill_group, running_dask
from tests.postgres import Postgres, running_postgres
from tests.support import (
    COMMAND,
    PATIENCE,
    fairtick_json,
    is_running,
    wait_until,
    write_agent,
    write_league,
)

from fairtick_server.leagues.runs import find_run, latest_runs
from fairtick_server.storage.database import open_database
from fairtick_server.storage.tables import attempt_seats, attempts, matches, replays, results

# It holds the league up while the saboteur is not running, so that none ends before its faults.
_PACED = """
def is_early():
    try:
        return time.time() - os.stat({pulse!r}).st_mtime > 0.2
    except FileNotFoundError:
        return False
while is_early():
    time.sleep(0.02)
"""
WORKERS = ("one", "two")


@dataclass
class Setting:
    """The database is that of the environment."""

    folder: Path
    postgres: Postgres | None = None
    dask: Dask | None = None


def counted_league(setting: Setting, size: int, kills: int, seed: int) -> Counter[str]:
    """Its standings and replays must be those of an undisturbed run. Returns what was killed."""
    paced = _paced_agent(setting, "time.sleep(0.004); return random.choice(state.actions)")
    keys = {"agents": ["random", "one-step", "mcts", paced], "seed": seed, "repeats": size // 8}
    league = write_league(setting.folder, name="counted", **keys)
    killed = _Saboteur(setting, league, "counted", seed).run(size, kills)
    disturbed = fairtick_json("leaderboard", "counted"), _check(open_database(), "counted", size)
    calm = fairtick_json("league", "run", league), _check(open_database(), "counted", size)
    assert (disturbed[0]["run"], calm[0]["run"]) == (1, 2)
    assert disturbed[0]["standings"] == calm[0]["standings"]
    assert disturbed[1] == calm[1]
    return killed


def http_league(setting: Setting, size: int, kills: int, seed: int) -> Counter[str]:
    """Its agent wins every match that it is left to play."""
    agents = [_paced_agent(setting, "time.sleep(0.025); return 'RIGHT'")]
    keys = {"clock": "standard", "max_ticks": 200, "stall_share": 1.0, "join_seconds": 600}
    league = write_league(
        setting.folder, name="http", agents=agents, levels=[0], repeats=size, **keys
    )
    killed = _Saboteur(setting, league, "http", seed).run(size, kills)
    _check(open_database(), "http", size)
    assert fairtick_json("leaderboard", "http")["standings"][0]["wins"] == size
    return killed


def _paced_agent(setting: Setting, act: str) -> str:
    top = _PACED.format(pulse=str(setting.folder / "pulse"))
    (folder := setting.folder / "agent").mkdir(exist_ok=True)
    return write_agent(folder, "paced", act, top)


def _check(database: Engine, league: str, size: int) -> list[bytes]:
    """Each match has one result and no forfeit. Returns the replays."""
    run = find_run(database, league)
    assert (run.status, run.played, run.planned) == ("finished", size, size)
    of_run = matches.c.run_id == run.id
    played = matches.join(results).join(attempts, attempts.c.id == results.c.attempt_id)
    with database.connect() as connection:
        recorded = connection.scalars(
            select(func.count(attempts.c.ticks)).join(matches).where(of_run).group_by(matches.c.id)
        )
        assert Counter(recorded) == {1: size}
        seats = select(attempt_seats.c.reason).select_from(played.join(attempt_seats))
        assert Counter(connection.scalars(seats.where(of_run))) == {None: size}
        stored = select(replays.c.replay).select_from(played.join(replays))
        return list(connection.scalars(stored.where(of_run).order_by(matches.c.id)))


class _Saboteur:
    def __init__(self, setting: Setting, league: Path, name: str, seed: int) -> None:
        self._setting, self._name = setting, name
        self._random = random.Random(seed)
        self._database = open_database()
        self._pulse, self._log = setting.folder / "pulse", setting.folder / f"{name}.log"
        where = ["--cluster", setting.dask.address] if setting.dask else ["--workers", "2"]
        self._command = [*COMMAND, "league", "run", str(league), *where]
        self._faults = {"runner": self._kill_runner, "referee": self._kill_referee}
        if setting.dask:
            self._faults |= {"worker": self._kill_worker, "scheduler": self._kill_scheduler}
        if setting.postgres:
            self._faults["postgres"] = self._kill_postgres
        self._orphans: list[int] = []

    def run(self, size: int, kills: int) -> Counter[str]:
        """Each kill waits for a new result since the last, so it meets a league in full swing."""
        victims = list(islice(cycle(self._faults), kills))
        self._random.shuffle(victims)
        moments = sorted(self._random.randrange(1, size // 2) for _ in victims)
        delays = [self._random.uniform(0, 0.15) for _ in victims]
        self._pulse.touch()
        self._start_runner()
        try:
            for victim, moment, delay in zip(victims, moments, delays, strict=True):
                self._wait_for(max(moment, self._played() + 1))
                time.sleep(delay)
                assert self._played() < size, "The league ended before its faults."
                self._faults[victim]()
            self._pulse.unlink()
            self._wait_for(size)
            assert self._runner.wait(PATIENCE) == 0, self._log.read_text()
        finally:
            kill_group(self._runner)
        wait_until(lambda: not any(map(is_running, self._orphans)))
        return Counter(victims)

    def _played(self) -> int:
        return sum(run.played for run in latest_runs(self._database) if run.league == self._name)

    def _wait_for(self, played: int) -> None:
        deadline = time.monotonic() + PATIENCE
        while True:
            has_ended = self._runner.poll() is not None
            if self._played() >= played:
                return
            assert time.monotonic() < deadline, self._log.read_text()
            if has_ended:  # which it may only if one match has been killed three times
                assert "is incomplete" in self._log.read_text()[-200:], self._log.read_text()
                self._start_runner()
            with suppress(FileNotFoundError):
                os.utime(self._pulse)
            time.sleep(0.03)

    def _start_runner(self) -> None:
        with self._log.open("ab") as log:
            self._runner = subprocess.Popen(
                self._command, stdout=subprocess.DEVNULL, stderr=log, start_new_session=True
            )

    def _kill(self, process: psutil.Process) -> None:
        self._orphans += [each.pid for each in process.children(recursive=True)]
        process.send_signal(signal.SIGKILL)

    def _kill_runner(self) -> None:
        self._kill(psutil.Process(self._runner.pid))
        self._runner.wait()
        self._start_runner()

    def _kill_referee(self) -> None:
        self._kill(self._choose(leads_session=True))

    def _kill_worker(self) -> None:
        self._kill(self._choose(leads_session=False))  # its nanny starts another

    def _kill_scheduler(self) -> None:
        """Dask's workers end with their scheduler, so a supervisor starts them all again."""
        dask = self._setting.dask
        for process in dask.processes:
            kill_group(process)
        dask.start_scheduler()
        for name in WORKERS:
            dask.start_worker(name)

    def _kill_postgres(self) -> None:
        self._setting.postgres.kill()
        self._setting.postgres.start()

    def _choose(self, *, leads_session: bool) -> psutil.Process:
        """Of the processes that ours have spawned, referees lead a session and workers do not."""
        dask, found = self._setting.dask, []
        for parent in dask.processes if dask else [self._runner]:
            for each in psutil.Process(parent.pid).children(True) if parent.poll() is None else []:
                with suppress(psutil.Error, ProcessLookupError):
                    is_spawned = "spawn_main" in " ".join(each.cmdline())
                    if is_spawned and (os.getsid(each.pid) == each.pid) == leads_session:
                        found.append(each)
        if not found:  # the last has just been killed
            time.sleep(0.05)
            return self._choose(leads_session=leads_session)
        return found[int(self._random.random() * len(found))]


def setting_of(stack: ExitStack, folder: Path, postgres: Postgres | None) -> Setting:
    """Postgres with a cluster, or SQLite with this machine's cores."""
    if not postgres:
        return Setting(folder)
    dask = stack.enter_context(running_dask(folder / "dask"))
    for name in WORKERS:
        dask.start_worker(name)
    return Setting(folder, postgres, dask)


def _in_full(where: str, league: Callable[..., Counter[str]], size: int, kills: int, seed: int):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        postgres = stack.enter_context(running_postgres()) if "Postgres" in where else None
        os.environ["FAIRTICK_DATABASE_URL"] = (
            stack.enter_context(postgres.database()) if postgres else ""
        )
        # The agent lies outside the data folder, of which workers are sent nothing.
        os.environ["FAIRTICK_HOME"] = str(folder / "home")
        os.environ["FAIRTICK_RUN_FOLDER"] = str(folder / "run")
        killed = league(setting_of(stack, folder, postgres), size, kills, seed)
        print(f"Passed: {league.__name__} of {size} on {where}. Killed {dict(killed)}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    # Side by side, since each spends most of its time waiting for something to start again.
    with ProcessPoolExecutor(4) as processes:
        trials = [
            processes.submit(_in_full, where, *league, seed)
            for where in ("Postgres and Dask", "SQLite and local workers")
            for league in ((counted_league, 2000, 35), (http_league, 100, 20))
        ]
        for trial in as_completed(trials):
            trial.result()


if __name__ == "__main__":
    main()
