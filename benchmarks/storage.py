"""How leaderboards, pages of matches and the server's memory grow to a million results.

    python -m benchmarks.storage [FOLDER] [--only sqlite|postgres] [--results N ...]

Each league has 1,000 entrants on 20 games of 5 levels, with made-up results and a last repeat
still to play. The databases are kept in FOLDER, so only the first run has to make them; those of
Postgres are restored from a backup of SQLite's. It starts servers of its own, and needs Linux.

Times are a client's, over loopback, until the reply's last byte. While results arrive, another
process stores 200 a second. Memory is the peak of the server's resident size
and that of its children together; Postgres's own is not counted.
"""

import argparse
import os
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from multiprocessing import get_context
from pathlib import Path
from tempfile import gettempdir
from threading import Event, Thread

import httpx
import numpy as np
from benchmarks.made_up import Invented, teams
from sqlalchemy import Engine, delete, func, select, update
from tests.postgres import running_postgres
from tests.support import Server, serving, write_league

from fairtick_server.backup.restoring import restore
from fairtick_server.backup.writing import back_up
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.storage import tables
from fairtick_server.storage.database import open_database
from fairtick_server.storage.locks import holding_job

ENTRANTS, GAMES, LEVELS = 1000, 20, 5
PER_REPEAT = ENTRANTS * GAMES * LEVELS
RUN_ID = 1
ARRIVALS_PER_SECOND = 200
FILTERS = [
    *({"agent": "team 500"}, {"game": "game19"}, {"level": 4}),
    *({"outcome": "win"}, {"ending": "crashed"}),
]


def generate(home: Path, results: int) -> None:
    corridor = Path(__file__).parents[1] / "tests/fixtures/corridor"
    for game in range(GAMES):
        (home / f"game{game}.txt").write_text(Path(f"{corridor}.txt").read_text())
        for level in range(LEVELS):
            (home / f"game{game}_lvl{level}.txt").write_text(
                Path(f"{corridor}_lvl0.txt").read_text()
            )
    league = write_league(
        home,
        agents=teams(ENTRANTS),
        games=[f"game{game}.txt" for game in range(GAMES)],
        repeats=results // PER_REPEAT + 1,
    )
    database = open_database()
    invented = Invented(database, launch(database, plan_file(league)))
    invented.store(invented.unplayed[:results])
    database.dispose()


@contextmanager
def timed(what: str) -> Iterator[None]:
    started_at = time.monotonic()
    yield
    print(f"{what}: {time.monotonic() - started_at:.0f} s", flush=True)


def prepare(folder: Path, results: int, postgres) -> Path:
    """Point this process at a database of that size, which is made if need be."""
    home = folder / str(results)
    home.mkdir(exist_ok=True)
    os.environ.update(FAIRTICK_HOME=str(home), FAIRTICK_DATABASE_URL="")
    if not (home / "made").exists():
        for file in home.iterdir():
            file.unlink()
        with timed(f"Making {results:,} results"):
            generate(home, results)
        with timed("Backing them up"):
            back_up(home / "backup.zip")
        (home / "made").touch()
    if postgres:
        name = f"results_{results}"
        os.environ["FAIRTICK_DATABASE_URL"] = postgres.url(name)
        if not (postgres.folder / name).exists():
            postgres.execute(f"DROP DATABASE IF EXISTS {name}")
            postgres.execute(f"CREATE DATABASE {name}")
            with timed(f"Restoring {results:,} results into Postgres"):
                restore(home / "backup.zip")
            postgres.execute("VACUUM", name)  # as it soon would by itself
            (postgres.folder / name).touch()
    return home


def forget_arrivals(database: Engine, results: int) -> None:
    """Those of an earlier run of the benchmark. Their attempts can stay."""
    in_order = select(tables.results.c.match_id).order_by(tables.results.c.match_id)
    with database.begin() as connection:
        last = connection.scalar(in_order.offset(results - 1).limit(1))
        connection.execute(delete(tables.results).where(tables.results.c.match_id > last))
        assert connection.scalar(select(func.count()).select_from(tables.results)) == results
        connection.execute(update(tables.runs).values(played=results, status="running"))


def store_steadily(has_begun, stop) -> None:
    invented = Invented(open_database(), RUN_ID)
    has_begun.set()
    started_at = time.monotonic()
    for start in range(0, len(invented.unplayed), 10):
        if stop.wait(max(0, started_at + start / ARRIVALS_PER_SECOND - time.monotonic())):
            return
        invented.store(invented.unplayed[start : start + 10])


@contextmanager
def results_arriving() -> Iterator[None]:
    context = get_context("spawn")
    has_begun, stop = context.Event(), context.Event()
    process = context.Process(target=store_steadily, args=(has_begun, stop))
    process.start()
    try:
        assert has_begun.wait(300)
        yield
    finally:
        stop.set()
        process.join()
    assert process.exitcode == 0


def resident_megabytes(process_id: int | str) -> float:
    """With its children's."""
    megabytes = 0.0
    with suppress(OSError, TypeError):  # it has just ended
        status = Path(f"/proc/{process_id}/status").read_text()
        megabytes = int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024 / 1e6
        own = Path(f"/proc/{process_id}/cmdline").read_bytes()
        for children in Path(f"/proc/{process_id}/task").glob("*/children"):
            for child in children.read_text().split():
                # Until it has started its program, a child is its parent's very memory.
                if Path(f"/proc/{child}/cmdline").read_bytes() != own:
                    megabytes += resident_megabytes(child)
    return megabytes


@contextmanager
def watching_memory(server: Server) -> Iterator[list[float]]:
    samples, stop = [], Event()

    def watch() -> None:
        while not stop.wait(0.1):
            samples.append(resident_megabytes(server.process.pid))

    Thread(target=watch, daemon=True).start()
    yield samples
    stop.set()


def fetch(client: httpx.Client, path: str, **query: object) -> tuple[float, int, bytes]:
    """Milliseconds, bytes, and the start of the reply."""
    started_at = time.perf_counter()
    with client.stream("GET", path, params=query) as reply:
        chunks = list(reply.raise_for_status().iter_raw())
    return 1000 * (time.perf_counter() - started_at), sum(map(len, chunks)), chunks[0][:1000]


def slowest_page(client: httpx.Client, results: int) -> float:
    """Every combination of filters, at the start, the middle and the end: the median of three."""
    queries = [
        {key: value for each in chosen for key, value in each.items()} | {"after": after}
        for count in range(len(FILTERS) + 1)
        for chosen in combinations(FILTERS, count)
        for after in (0, results // 2, results - 50)
    ]
    return max(np.median([fetch(client, "matches", **each)[0] for _ in "123"]) for each in queries)


def while_arriving(client: httpx.Client, results: int) -> list[float]:
    """Twenty requests a second, until a leaderboard has been computed again and is served."""
    times, played, deadline = [], results, time.monotonic() + 280
    with results_arriving():
        while played == results or len(times) < 100:
            assert time.monotonic() < deadline, "The leaderboard was never refreshed."
            milliseconds, _, start = fetch(client, "leaderboard")
            played = int(re.search(rb'"played":(\d+)', start)[1])
            times.append(milliseconds)
            time.sleep(0.05)
    return times


def measure(home: Path, results: int) -> dict[str, float]:
    database = open_database()
    forget_arrivals(database, results)
    with (
        holding_job(database, "runner"),
        serving(home) as server,
        watching_memory(server) as memory,
        httpx.Client(base_url=f"{server.url}/api/v1/leagues/spring/", timeout=600) as client,
    ):
        fetch(client, "matches")
        afresh, size, _ = fetch(client, "leaderboard")
        again = [fetch(client, "leaderboard")[0] for _ in range(40)]
        page = [fetch(client, f"{server.url}/leagues/spring")[0] for _ in range(9)]
        figures = {
            "Leaderboard afresh, with intervals (s)": afresh / 1000,
            "Its size (MB)": size / 1e6,
            "Once computed, p95 (ms)": np.percentile(again, 95),
            "The site's page of standings (ms)": np.median(page),
            "Slowest page of 100 matches (ms)": slowest_page(client, results),
            "A page of 1,000 (ms)": np.median(
                [fetch(client, "matches", limit=1000, after=results // 2)[0] for _ in range(9)]
            ),
            "Leaderboard while results arrive, p95 (ms)": np.percentile(
                while_arriving(client, results), 95
            ),
        }
        fetch(client, f"{server.url}/leagues/spring")  # for the memory that a new one takes
    database.dispose()
    return figures | {"Peak memory (MB)": max(memory)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    default_folder = Path(gettempdir()) / "fairtick-storage-benchmark"
    parser.add_argument("folder", nargs="?", type=Path, default=default_folder)
    parser.add_argument("--only", choices=["sqlite", "postgres"])
    parser.add_argument("--results", type=int, nargs="+", default=[100_000, 1_000_000])
    options = parser.parse_args()
    folder = options.folder.absolute()
    (folder / "postgres").mkdir(parents=True, exist_ok=True)
    for kind in [options.only] if options.only else ["sqlite", "postgres"]:
        with ExitStack() as stack:
            postgres = kind == "postgres" and stack.enter_context(
                running_postgres(folder / "postgres", durable=True)
            )
            columns = [measure(prepare(folder, each, postgres), each) for each in options.results]
        print(f"\n{kind:44}", *(f"{each:>10,}" for each in options.results), f"{'growth':>8}")
        for name in columns[0]:
            row = [column[name] for column in columns]
            print(f"{name:44}", *(f"{each:10.1f}" for each in row), f"{row[-1] / row[0]:7.1f}x")


if __name__ == "__main__":
    main()
