"""How soon the site's pages answer, and a long replay starts to play.

    python -m benchmarks.pages

The league has 150 entrants on the twelve arcade games, with 60 made-up results each. Its pages are
timed over loopback until the last byte, beside the API's leaderboard. The replay is a real match of
2,000 ticks on a level of 60 by 40 cells, with about 4,600 sprites. It is timed in Chromium, with
nothing cached, from the start of navigation until the page shows a tick after the first.
"""

import os
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import httpx
from benchmarks.made_up import finish_league, write_quarry
from tests.browser import chromium
from tests.support import fairtick, serving, write_league

from fairtick_server.storage.database import open_database

ENTRANTS, TICKS, COLUMNS, ROWS = 150, 2000, 60, 40
PAGE_TARGET_MS, REPLAY_TARGET_MS = 100, 1000
WATCH_TICKS = """
new MutationObserver(() => {
  const tick = +document.querySelector("[data-tick]")?.textContent;
  if (tick > 0) window.playingAt ??= performance.now();
}).observe(document, { childList: true, subtree: true });
"""


def play_long_match(home: Path) -> None:
    write_quarry(home / "quarry.txt", COLUMNS, ROWS)
    keys = {"agents": ["random"], "games": ["quarry.txt"], "repeats": 1, "max_ticks": TICKS}
    fairtick("league", "run", write_league(home, name="long", **keys))


def make_up_league(home: Path) -> None:
    database = open_database()
    finish_league(database, home, ENTRANTS, name="class", games=["arcade/*"], repeats=1)
    database.dispose()


def milliseconds(client: httpx.Client, path: str) -> float:
    started_at = time.perf_counter()
    client.get(path).raise_for_status()
    return 1000 * (time.perf_counter() - started_at)


def report(what: str, times: list[float], target: int | None = None) -> None:
    median = statistics.median(times)
    share = f"{median / target:.2f} of {target:,} ms" if target else ""
    print(f"| {what} | {median:,.0f} | {max(times):,.0f} | {share} |", flush=True)


def time_replays(url: str) -> None:
    with chromium() as browser:
        browser.new_page().goto(f"{url}/sign-in")  # the browser's own start is not the site's
        times = []
        for _ in range(6):
            with browser.new_context() as context:
                page = context.new_page()
                page.add_init_script(WATCH_TICKS)
                page.goto(f"{url}/matches/1")
                while not (playing_at := page.evaluate("window.playingAt")):
                    page.wait_for_timeout(50)
                times.append(playing_at)
    report("A replay starts playing: a new server's first", times[:1], REPLAY_TARGET_MS)
    report("A replay starts playing", times[1:], REPLAY_TARGET_MS)


def time_frames(client: httpx.Client) -> None:
    done, waits = Event(), []

    def probe() -> None:
        while not done.wait(0.02):
            waits.append(milliseconds(client, "/sign-in"))

    report("A small page, alone", [milliseconds(client, "/sign-in") for _ in range(30)])
    prober = Thread(target=probe)
    prober.start()
    report(f"All {TICKS:,} frames have arrived", [milliseconds(client, "/matches/1/frames")])
    done.set()
    prober.join()
    report("A small page, meanwhile", waits)


def main() -> None:
    with TemporaryDirectory() as folder:
        home = Path(folder)
        os.environ.update(FAIRTICK_HOME=folder, FAIRTICK_DATABASE_URL="")
        play_long_match(home)
        make_up_league(home)
        with serving(home) as server, httpx.Client(base_url=server.url, timeout=120) as client:
            assert client.get("/api/v1/matches/1").json()["ticks"] == TICKS
            print(
                "| What | Median ms | Worst ms | Against the target |\n| --- | ---: | ---: | --- |"
            )
            time_replays(server.url)
            time_frames(client)
            standings = [milliseconds(client, "/leagues/class") for _ in range(30)]
            report("Standings: a new server's first", standings[:1], PAGE_TARGET_MS)
            report("Standings", standings[1:], PAGE_TARGET_MS)


if __name__ == "__main__":
    main()
