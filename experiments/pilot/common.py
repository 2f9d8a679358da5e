"""What both experiments share."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

import fairtick_games
from fairtick.protocol import CountedClock
from fairtick.results import MatchResult
from fairtick_server.playing.spec import LevelSpec

Only = Annotated[
    list[str] | None, typer.Option("--map", help="Only maps with this in their name. Repeatable.")
]
Repeats = Annotated[int, typer.Option(min=1, help="Games on each map.")]
Workers = Annotated[int, typer.Option(min=1, help="Matches at once.")]

SEED, TRIAL_CALLS = "2013", 1000


def bundled_maps() -> list[str]:
    return [source.name for source in fairtick_games.find("ptsp/*")]


def levels_of(maps: Sequence[str | Path], only: list[str] | None) -> list[LevelSpec]:
    named = {each.name if isinstance(each, Path) else each: each for each in maps}
    if not (names := [name for name in named if any(part in name for part in only or [""])]):
        raise typer.BadParameter(f"the maps are {', '.join(named)}.", param_hint="--map")
    return [LevelSpec.of(fairtick_games.load(named[name]), name) for name in names]


def budget(calls: int | None) -> CountedClock | None:
    return CountedClock(unit="calls", count=calls) if calls else None


def completed(matches: Sequence[MatchResult]) -> list[list[float]]:
    return [match.objectives for match in matches if match.seats[0].outcome == "win"]


def means(results: Sequence[Sequence[float]]) -> list[float]:
    return [fmean(column) for column in zip(*results, strict=True)]
