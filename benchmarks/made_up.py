"""Results and games of any size, for benchmarks that cannot wait for real ones."""

import random
from functools import cache
from pathlib import Path

from sqlalchemy import Engine
from tests.support import play, write_league

from fairtick.replay import SeatResult
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import conclude
from fairtick_server.matches.store import Unplayed, store_attempts, unplayed_matches
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.playing.spec import MatchRecord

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
        dirt mole   > killSprite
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
_STORED_AT_ONCE = 5000


def write_quarry(path: Path, columns: int, rows: int) -> None:
    """A game of 2,000 ticks, with two sprites in most cells, of which one in forty moves."""
    chance = random.Random(0)
    inner = ["".join(chance.choices(".gmd", (90, 5, 4, 1), k=columns - 2)) for _ in range(rows - 2)]
    inner[0] = f"A{inner[0][1:]}"
    level = ["w" * columns, *(f"w{row}w" for row in inner), "w" * columns]
    path.write_text(QUARRY)
    path.with_stem(f"{path.stem}_lvl0").write_text("\n".join(level))


def teams(count: int) -> list[dict[str, str]]:
    return [{"name": f"team {number}", "agent": "idle"} for number in range(count)]


class Invented:
    """Results for a run of `teams`, evenly spread in strength. One seat in 1,000 crashes."""

    def __init__(self, database: Engine, run_id: int) -> None:
        self._database, self._run_id, self._chance = database, run_id, random.Random(0)
        self.unplayed = unplayed_matches(database, run_id)
        ids = sorted({each for match in self.unplayed for each in match.entrant_ids})
        self._numbers = {each: number for number, each in enumerate(ids)}

    def store(self, matches: list[Unplayed]) -> None:
        for start in range(0, len(matches), _STORED_AT_ONCE):
            batch = matches[start : start + _STORED_AT_ONCE]
            records = {match.id: self._record(match) for match in batch}
            store_attempts(self._database, self._run_id, records)

    def _record(self, match: Unplayed) -> MatchRecord:
        chance, numbers = self._chance, [self._numbers[each] for each in match.entrant_ids]
        forms = [chance.gauss(2 * number / len(self._numbers) - 1, 1) for number in numbers]
        needed = max(forms) if len(forms) > 1 else 0.3
        seats = [self._seat(form, needed) for form in forms]
        objectives, replay = [seats[0].score], b""
        if match.weights:
            objectives = [
                chance.gauss(2000 - 100 * (each + forms[0]), 50) for each in match.weights
            ]
            replay = _flight_of(numbers[0]) if match.repeat == 0 else b""  # for a report to draw
        return MatchRecord(chance.randrange(50, 2000), objectives, seats, [""] * len(seats), replay)

    def _seat(self, form: float, needed: float) -> SeatResult:
        crashed = self._chance.random() < 0.001
        return SeatResult(
            agent="",
            outcome="win" if form >= needed and not crashed else "loss",
            score=round(10 * form),
            ending="crashed" if crashed else "finished",
            late_moves=int(self._chance.random() < 0.05),
        )


@cache
def _flight_of(number: int) -> bytes:
    pilot = resolve_agent("random", None, name=f"team {number}")
    return play(pilot, game="ptsp/hall-2", max_ticks=1000)[0].to_bytes()


def finish_league(database: Engine, folder: Path, entrants: int, **keys: object) -> None:
    file = write_league(folder, agents=teams(entrants), **keys)
    run_id = launch(database, plan_file(file))
    invented = Invented(database, run_id)
    invented.store(invented.unplayed)
    conclude(database, run_id, revision=0)
