"""How fast the runner hands out and stores matches, and whether browsing makes moves late.

python -m benchmarks.runner [dispatch|browsing] [--matches N] [--seconds N] [--workers N]
"""

import argparse
import http.client
import os
import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.no_op import no_op
from sqlalchemy import Engine, func, select
from tests.cluster import running_dask
from tests.postgres import running_postgres
from tests.support import ROOT, fairtick, started, wait_until, write_league

from fairtick_server.leagues import runs
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.pools import Play, Pool, Venue
from fairtick_server.leagues.runner import Runner
from fairtick_server.playing.slots import available_cores
from fairtick_server.playing.spec import MatchRecord, MatchSpec
from fairtick_server.storage.database import open_database
from fairtick_server.storage.tables import attempt_seats, attempts

BROWSERS = 4
LEVELS = 60  # of arcade/*
CLOCKS = {"counted": {"calls": 50}, "standard": "standard"}
# No real-time match is queued, so on a few cores the rate is that of a round trip to a worker.
# A league that really ends hundreds a second has thousands under way; this stands for one.
MANY_CORES = 256


class NotPlaying:
    """A real pool, whose workers are given the no-op. The runner is told that it has `cores`."""

    def __init__(self, pool: Pool, cores: int) -> None:
        self._pool, self.cores = pool, cores

    def __getattr__(self, name: str) -> object:
        return getattr(self._pool, name)

    def submit(self, _: Play, spec: MatchSpec) -> Future[MatchRecord]:
        return self._pool.submit(no_op, spec)


@contextmanager
def fresh_data(database: str) -> Iterator[Path]:
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(TemporaryDirectory())), ""
        if database == "Postgres":
            server = stack.enter_context(running_postgres(durable=True))
            url = stack.enter_context(server.database())
        os.environ.update(FAIRTICK_HOME=str(folder), FAIRTICK_DATABASE_URL=url)
        yield folder


def matches_a_second(folder: Path, pool: NotPlaying, clock: object, matches: int) -> float:
    keys = {"games": ["arcade/*"], "max_ticks": 500, "repeats": max(1, matches // (2 * LEVELS))}
    database = open_database()
    run_id = launch(database, plan_file(write_league(folder, clock=clock, **keys)))
    runner, began = Runner(database, pool), time.perf_counter()
    while runner.advance(runs.active_runs(database)):
        pass
    seconds, run = time.perf_counter() - began, runs.get_run(database, run_id)
    assert run.status == "finished"
    return run.played / seconds


def measure_dispatch(matches: int) -> None:
    print(f"{'Database':10}{'Workers':9}{'Clock':10}{'Cores':>5}{'Matches a second':>18}")
    for database in ("SQLite", "Postgres"):
        for where in ("local", "Dask"):
            with fresh_data(database) as folder, ExitStack() as stack:
                venue = Venue(available_cores())
                if where == "Dask":
                    dask = stack.enter_context(running_dask(folder / "dask"))
                    dask.start_worker("one", threads=available_cores(), PYTHONPATH=str(ROOT))
                    venue = Venue(0, dask.address)
                pool = stack.enter_context(venue.open())
                wait_until(partial(getattr, pool, "cores"))
                own = available_cores()
                for name, cores in (("counted", own), ("standard", own), ("standard", MANY_CORES)):
                    idle, clock = NotPlaying(pool, cores), CLOCKS[name]
                    matches_a_second(folder, idle, clock, 1)  # starts the workers, and sends levels
                    rate = matches_a_second(folder, idle, clock, matches)
                    print(f"{database:10}{where:9}{name:10}{cores:5}{rate:18.0f}", flush=True)


def browse(port: int, seed: int, until: float) -> int:
    """Ask for one thing after another, with no pause. Returns how many were answered."""
    connection, chance, count = (
        http.client.HTTPConnection("127.0.0.1", port),
        random.Random(seed),
        0,
    )
    while time.monotonic() < until:
        league, match = chance.choice(["past", "live"]), chance.randint(1, 2 * LEVELS)
        paths = ["leagues", f"leagues/{league}/leaderboard", f"leagues/{league}/matches"]
        paths += [f"leagues/{league}", f"matches/{match}", f"matches/{match}/replay"]
        connection.request("GET", f"/api/v1/{chance.choice(paths)}")
        reply = connection.getresponse()
        assert reply.status == 200, reply.read()
        reply.read()
        count += 1
    return count


def totals(database: Engine) -> list[int]:
    """Moves; those judged late; those excused by a stall; void matches."""
    figures = [attempts.c.ticks, attempt_seats.c.late_moves, attempts.c.stalled_moves]
    sums = [func.coalesce(func.sum(each), 0) for each in figures]
    query = select(*sums, func.count(attempts.c.fault)).outerjoin_from(attempts, attempt_seats)
    with database.connect() as connection:
        return list(connection.execute(query).one())


def measure_browsing(seconds: float, workers: int | None) -> None:
    """`mcts` searches until its budget says stop, so each of its late moves is taken as wrong."""
    with fresh_data("SQLite") as folder:
        keys = {"games": ["arcade/*"], "max_ticks": 50}
        fairtick("league", "run", write_league(folder, name="past", repeats=5, **keys))
        keys |= {"agents": ["mcts"], "clock": "standard", "repeats": 100}
        fairtick("league", "launch", write_league(folder, name="live", **keys))
        database, options = open_database(), ("--workers", workers) if workers else ()
        with started("serve", "--port", 0, *options) as server, ThreadPoolExecutor() as threads:
            port = int(re.findall(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[0])
            threads.submit(server.stderr.read)
            try:
                wait_until(lambda: runs.find_run(database, "live").played)
                print("Browsers  Requests a second  Moves  Late  Late %  Excused  Void matches")
                for browsers, span in ((0, seconds / 4), (BROWSERS, seconds)):
                    before, until = totals(database), time.monotonic() + span
                    visits = [threads.submit(browse, port, n, until) for n in range(browsers)]
                    time.sleep(span)
                    rate = sum(each.result() for each in visits) / span
                    after = totals(database)
                    moves, late, excused, void = (a - b for a, b in zip(after, before, strict=True))
                    share = 100 * late / max(moves, 1)
                    print(
                        f"{browsers:8}{rate:19.0f}{moves:7}{late:6}{share:8.2f}{excused:9}{void:14}"
                    )
            finally:
                server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=["dispatch", "browsing"])
    parser.add_argument("--matches", type=int, default=1800)
    parser.add_argument("--seconds", type=float, default=80, help="of browsing")
    parser.add_argument("--workers", type=int, help="the server's, while it is browsed")
    options = parser.parse_args()
    if options.part != "browsing":
        measure_dispatch(options.matches)
    if options.part != "dispatch":
        measure_browsing(options.seconds, options.workers)


if __name__ == "__main__":
    main()
