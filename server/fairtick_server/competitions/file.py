"""The competition file's format, and the plans that it stands for."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PlainValidator

import fairtick_games
from fairtick.competitions import Limits, PhaseKind
from fairtick.protocol import CountedClock
from fairtick_games import GameSource
from fairtick_server.competitions.secrecy import private_files
from fairtick_server.leagues.file import (
    MAX_NAME_LENGTH,
    Entries,
    LeagueFile,
    LeagueName,
    LeagueSource,
    Strict,
)
from fairtick_server.leagues.plan import (
    NO_SEED,
    Plan,
    file_hashes,
    level_of,
    plan_of,
    usual_ranking,
)

CHECKS = "checks"
CHECK_TICKS = 25
FALLBACK_CHECK_GAMES = {1: "arcade/orchard", 2: "duel/lanterns"}  # by the number of players
MAX_PHASES = 20
MAX_BASELINES = 100
MAX_QUOTA = 1_000_000


def _read_time(value: Any) -> datetime:
    if not isinstance(value, datetime) or value.tzinfo is None or not 1970 < value.year < 9999:
        raise ValueError("write a time with its offset and no quotes: 2030-03-01T17:00:00+01:00.")
    return value


def _check_length(name: str) -> str:
    # A league's name is the competition's and the phase's, joined by a hyphen.
    if len(name) >= MAX_NAME_LENGTH // 2:
        raise ValueError(f"this name needs fewer than {MAX_NAME_LENGTH // 2} characters.")
    return name


Time = Annotated[datetime | None, PlainValidator(_read_time)]
ShortName = Annotated[LeagueName, AfterValidator(_check_length)]


class PhaseFile(LeagueFile):
    """A league whose entrants are the teams; its `agents` play beside them."""

    name: ShortName
    agents: Entries = Field([], max_length=MAX_BASELINES)
    kind: PhaseKind
    opens: Time = None
    closes: Time = None
    hidden: bool | None = None
    quota: int | None = Field(None, ge=0, le=MAX_QUOTA)
    daily_quota: int | None = Field(None, ge=1, le=MAX_QUOTA)

    @property
    def is_hidden(self) -> bool:
        return self.kind == "final" if self.hidden is None else self.hidden


class CompetitionFile(Strict):
    name: ShortName
    phases: list[PhaseFile] = Field(min_length=1, max_length=MAX_PHASES)
    limits: Limits = Limits()
    check_game: str | None = None


@dataclass(frozen=True)
class CompetitionPlan:
    file: CompetitionFile
    phases: list[Plan]
    checks: Plan


def plan_competition_file(path: Path) -> CompetitionPlan:
    return plan_competition(LeagueSource.read(path), path.absolute().parent)


def plan_competition(source: LeagueSource, base: Path | None) -> CompetitionPlan:
    """Raises `InvalidError` with the file's mistakes. With no `base`, it may name no path."""
    file = source.parse(CompetitionFile)
    plans = []
    for index, phase in enumerate(file.phases):
        with source.within("phases", index):
            _check_phase(source, phase, file.phases[:index])
            league = phase.model_copy(update={"name": f"{file.name}-{phase.name}"})
            plans.append(plan_of(source, league, base))
    with source.checking("check_game"):
        checks = _plan_checks(file, plans, base)
    source.raise_mistakes()
    return CompetitionPlan(file, plans, checks)


def _check_phase(source: LeagueSource, phase: PhaseFile, earlier: list[PhaseFile]) -> None:
    if phase.name in (CHECKS, *(each.name for each in earlier)):
        source.note(("name",), f"the name {phase.name!r} is taken.")
    if phase.seed is not None:
        source.note(("seed",), NO_SEED)
    if isinstance(phase.clock, CountedClock):
        source.note(("clock",), "a submission's calls cannot be counted; use a real-time clock.")
    times = [time for each in earlier for time in (each.opens, each.closes) if time]
    for key, time in (("opens", phase.opens), ("closes", phase.closes)):
        if time and times and time < max(times):
            source.note((key,), f"phases go in order, and this is before {max(times)}.")
        times += [time] if time else []


def _plan_checks(file: CompetitionFile, plans: list[Plan], base: Path | None) -> Plan:
    """A short match on a public game, since contestants get its log."""
    pairs = list(zip(file.phases, plans, strict=True))
    public = [(phase, plan) for phase, plan in pairs if not phase.is_hidden]
    phase, plan = (public or pairs)[0]
    like_the_phase = bool(public) and file.check_game is None
    if like_the_phase:
        found = (each for pattern in phase.games for each in fairtick_games.find(pattern, base))
        game = next(each for each in found if _is_played_first(each, plan))
    else:
        fallback = FALLBACK_CHECK_GAMES[plan.levels[0].players]
        game = fairtick_games.find(file.check_game or fallback, base)[0]
    if not game.levels:
        raise ValueError(f"{game.name} has no level files beside it.")
    number = ((phase.levels if like_the_phase else None) or game.levels)[0]
    level = level_of(game, game.name, number, CHECK_TICKS)

    secret = private_files(at for phase, plan in pairs if phase.is_hidden for at in plan.levels)
    secret -= private_files(at for _, plan in public for at in plan.levels)
    if secret & private_files([level]):
        raise ValueError(f"{game.name} is hidden, and a check's log would give it away.")
    return Plan(
        name=f"{file.name}-{CHECKS}",
        entrants=[],
        levels=[level],
        conditions=plan.conditions,
        repeats=1,
        seed=None,
        weights=plan.weights[:1] if like_the_phase else [],
        ranking=usual_ranking([level]),
        opponents=1 if level.players == 2 else None,  # itself, which tries it in both seats
    )


def _is_played_first(game: GameSource, plan: Plan) -> bool:
    first = plan.levels[0]
    return first.level in game.levels and file_hashes(game, first.level) == first.files
