"""A data folder with one of everything, at the size of a class or at a multiple of it."""

import math
import os
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.made_up import finish_league, teams, write_quarry
from tests.hosting import Cup, agent
from tests.support import Server, fairtick, serving, write_league

import fairtick_games
from fairtick_server.storage.database import open_database
from fairtick_server.storage.locks import holding_job

PEOPLE, GAMES, TICKS, COLUMNS, ROWS, WAYPOINTS, FLIERS = 150, 100, 200, 20, 12, 5, 10
WEIGHTS = [[1, 1, 1], [1, 3, 6], [1, 6, 3]]


def roster(people: int, prefix: str) -> str:
    rows = (f"{prefix}{each}@example.org,Person {each},{prefix}{each}" for each in range(people))
    return "\n".join(["Email,Name,Team", *rows])


def build(folder: Path, scale: int) -> None:
    """Matches 1 and 2 are the real ones of the league `long`."""
    folder.mkdir()
    os.environ.update(FAIRTICK_HOME=str(folder), FAIRTICK_DATABASE_URL="")
    with chdir(folder):
        _write_games(scale)
        _play_leagues(folder, scale)
        _host_competition(folder, scale)


def _write_games(scale: int) -> None:
    stretch = math.sqrt(scale)
    write_quarry(Path("quarry.txt"), round(COLUMNS * stretch), round(ROWS * stretch))
    Path("many").mkdir()
    for number in range(GAMES * scale):
        write_quarry(Path(f"many/quarry{number}.txt"), COLUMNS, ROWS)
    for name in ("quarry.txt", "quarry_lvl0.txt"):
        shutil.copy(name, "many")
    fairtick_games.import_games("many")
    fairtick(
        "games", "generate", "maps", "--count", 1, "--seed", 5, "--waypoints", WAYPOINTS * scale
    )
    next(Path("maps").glob("*.map")).rename("flight.map")


def _play_leagues(folder: Path, scale: int) -> None:
    long = {"games": ["quarry.txt"], "repeats": 1, "max_ticks": TICKS * scale}
    fairtick("league", "run", write_league(folder, name="long", agents=["random", "idle"], **long))
    fairtick("replay", "save", 1, "--out", ".")
    played = {"games": ["arcade/*"], "repeats": scale, "max_ticks": TICKS}
    fairtick("league", "run", write_league(folder, name="played", **played).rename("played.toml"))

    database, people = open_database(), PEOPLE * scale
    finish_league(database, folder, people, name="duels", games=["duel/*"], levels=[0], repeats=1)
    flights = {"games": ["ptsp/*"], "weights": WEIGHTS, "repeats": 5}
    finish_league(database, folder, FLIERS * scale, name="flights", **flights)
    finish_league(database, folder, people, name="class", games=["arcade/*"], repeats=1)
    database.dispose()
    keys = {"agents": teams(people), "games": ["arcade/*"], "repeats": 1}
    write_league(folder, name="next", **keys).rename("next.toml")


def _host_competition(folder: Path, scale: int) -> None:
    """Each person has a submission on its ladder, which is hidden so that it can be revealed."""
    cup = Cup(folder, ladder={"hidden": True, "repeats": 1})
    enrolled = cup.ask("POST", "competitions/cup/roster", content=roster(PEOPLE * scale, "old"))
    for number, member in enumerate(enrolled["members"]):
        cup.tokens[member["account"]] = member["token"]
        cup.upload(member["account"], agent(["RIGHT", "LEFT"][number % 2], f"# {number}"))
    cup.catch_up()
    cup.database.dispose()
    Path("contestant.token").write_text(enrolled["members"][0]["token"])
    Path("roster.csv").write_text(roster(PEOPLE * scale, "new"))
    Path("agent.py").write_bytes(agent("NIL"))


@contextmanager
def copy_of(folder: Path) -> Iterator[Path]:
    """To change at will, as the working folder and the data folder."""
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "home"))
        os.environ.update(FAIRTICK_HOME=str(copy), FAIRTICK_DATABASE_URL="")
        with chdir(copy):
            yield copy


@contextmanager
def idle_server(home: Path) -> Iterator[Server]:
    """It plays nothing that is queued, since another process seems to."""
    database = open_database()
    with holding_job(database, "runner"), serving(home) as server:
        yield server
    database.dispose()
