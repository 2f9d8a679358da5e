"""What both experiments share. Each is one league run, so each can be resumed."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

import fairtick_games
from fairtick.protocol import CountedClock
from fairtick.results import MatchResult
from fairtick_cli.league import results_of
from fairtick_server.leagues.plan import Plan
from fairtick_server.leagues.runs import find_run
from fairtick_server.matches.pages import all_matches
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.spec import Conditions, LevelSpec
from fairtick_server.referee.clock import CLOCKS
from fairtick_server.storage.database import open_database

Only = Annotated[
    list[str] | None, typer.Option("--map", help="Only maps with this in their name. Repeatable.")
]
Repeats = Annotated[int, typer.Option(min=1, help="Games on each map.")]
Workers = Annotated[int, typer.Option(min=1, help="Matches at once.")]


def bundled_maps() -> list[str]:
    return [source.name for source in fairtick_games.find("ptsp/*")]


def levels_of(maps: Sequence[str | Path], only: list[str] | None) -> list[LevelSpec]:
    named = {each.name if isinstance(each, Path) else each: each for each in maps}
    if not (names := [name for name in named if any(part in name for part in only or [""])]):
        raise typer.BadParameter(f"the maps are {', '.join(named)}.", param_hint="--map")
    return [LevelSpec.of(fairtick_games.load(named[name]), name) for name in names]


def play(
    name: str,
    entrant: AgentSpec,
    levels: list[LevelSpec],
    calls: int | None,
    repeats: int,
    workers: int,
    weights: Sequence[tuple[float, ...]] = (),
) -> list[MatchResult]:
    """With no `calls`, the clock is the standard one: 40 ms a move, over HTTP."""
    clock = CountedClock(unit="calls", count=calls) if calls else CLOCKS["standard"]
    plan = Plan(
        name=name,
        entrants=[entrant],
        levels=levels,
        conditions=Conditions(clock=clock),
        repeats=repeats,
        seed="2013",
        weights=list(weights),
        ranking="hypervolume",
    )
    results_of(plan, workers)
    database = open_database()
    return list(all_matches(database, find_run(database, name).id))


def completed(matches: Sequence[MatchResult]) -> list[list[float]]:
    return [match.objectives for match in matches if match.seats[0].outcome == "win"]


def means(results: Sequence[Sequence[float]]) -> list[float]:
    return [fmean(column) for column in zip(*results, strict=True)]


def slashed(values: Sequence[float]) -> str:
    return " / ".join(f"{value:.0f}" for value in values)
