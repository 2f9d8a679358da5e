"""How soon the site's pages answer, and a long replay starts to play.

    python -m benchmarks.pages

The league has 150 entrants on the twelve arcade games, with 60 made-up results each. Its pages are
timed over loopback until the last byte, beside the API's leaderboard. The replay is a real match of
2,000 ticks on a level of 60 by 40 cells, with about 4,600 sprites. It is timed in Chromium, with
nothing cached, from the start of navigation until the page shows a tick after the first.
"""

import os
import random
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import httpx
from tests.browser import chromium
from tests.support import fairtick, serving, write_league

from fairtick.replay import SeatResult
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import conclude
from fairtick_server.matches.store import store_attempts, unplayed_matches
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.storage.database import open_database

ENTRANTS, TICKS, COLUMNS, ROWS = 150, 2000, 60, 40
PAGE_TARGET_MS, REPLAY_TARGET_MS = 100, 1000
PAGES = {
    "The API's leaderboard": "/api/v1/leagues/class/leaderboard",
    "Standings": "/leagues/class",
    "Standings, sorted and filtered": "/leagues/class?sort=win_rate&find=1",
    "Heat map": "/leagues/class/games",
    "Entrant": "/leagues/class/entrant?agent=team+75",
    "Two compared": "/leagues/class/compare",
    "Matches": "/leagues/class/matches",
    "Home": "/",
}
QUARRY = """\
BasicGame
    SpriteSet
        floor  > Immovable hidden=True
        dirt   > Immovable
        gem    > Resource limit=100
        mole   > RandomNPC cooldown=2
        dart   > Missile orientation=RIGHT speed=0.3
        avatar > MovingAvatar
    InteractionSet
        avatar wall > stepBack
        mole wall   > stepBack
        dart wall   > reverseDirection
        dirt mole   > killSprite prob=0.02
        gem avatar  > collectResource scoreChange=1
    LevelMapping
        . > floor dirt
        g > floor gem
        m > floor mole
        d > floor dart
        A > floor avatar
    TerminationSet
        Timeout limit=2000 win=True
"""
WATCH_TICKS = """
new MutationObserver(() => {
  const tick = +document.querySelector("[data-tick]")?.textContent;
  if (tick > 0) window.playingAt ??= performance.now();
}).observe(document, { childList: true, subtree: true });
"""


def play_long_match(home: Path) -> None:
    chance = random.Random(0)
    rows = ["".join(chance.choices(".gmd", (90, 5, 4, 1), k=COLUMNS - 2)) for _ in range(ROWS - 2)]
    rows[0] = f"A{rows[0][1:]}"
    level = ["w" * COLUMNS, *(f"w{row}w" for row in rows), "w" * COLUMNS]
    (home / "quarry.txt").write_text(QUARRY)
    (home / "quarry_lvl0.txt").write_text("\n".join(level))
    keys = {"agents": ["random"], "games": ["quarry.txt"], "repeats": 1, "max_ticks": TICKS}
    fairtick("league", "run", write_league(home, name="long", **keys))


def make_up_league(home: Path) -> None:
    agents = [{"name": f"team {number}", "agent": "idle"} for number in range(ENTRANTS)]
    file = write_league(home, name="class", agents=agents, games=["arcade/*"], repeats=1)
    database, chance, records = open_database(), random.Random(0), {}
    run_id = launch(database, plan_file(file))
    for match in unplayed_matches(database, run_id):
        form = chance.gauss(2 * match.entrant_ids[0] / ENTRANTS - 1, 1)
        outcome, score = "win" if form > 0.3 else "loss", round(10 * form)
        seat = SeatResult(agent="", outcome=outcome, score=score, ending="finished", late_moves=0)
        records[match.id] = MatchRecord(chance.randrange(50, 600), [score], [seat], [""], b"")
    store_attempts(database, run_id, records)
    conclude(database, run_id, revision=0)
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
            first = milliseconds(client, "/leagues/class")
            report("Standings: the first request, which ranks them", [first], PAGE_TARGET_MS)
            for what, path in PAGES.items():
                report(what, [milliseconds(client, path) for _ in range(30)], PAGE_TARGET_MS)


if __name__ == "__main__":
    main()
