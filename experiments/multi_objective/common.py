"""What the paper's experiments share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from paper import MAP_ITERATIONS, MAPS

import fairtick_games
from fairtick.protocol import CountedClock
from fairtick_cli.experiment import Results
from fairtick_server.playing.agents import AgentSpec, resolve_agent
from fairtick_server.playing.spec import LevelSpec
from fairtick_server.rankings.grid import Floats, Grid, Weights
from fairtick_server.reports.formats import markdown
from fairtick_server.reports.tables import Table

MapFolder = Annotated[
    Path,
    typer.Argument(exists=True, file_okay=False, help="Holds the competition's ptsp_map*.map."),
]
MapNumbers = Annotated[
    list[int] | None, typer.Option("--map", min=1, max=10, help="By default, all ten.")
]
Games = Annotated[int, typer.Option(min=1, help="For each cell.")]
Out = Annotated[Path, typer.Option(file_okay=False, help="The folder for the results.")]

OUT = Path("multi-objective-results")
TRIAL_MAPS, TRIAL_ITERATIONS = [3], 20


def level_of(game: str | Path) -> LevelSpec:
    loaded = fairtick_games.load(game)
    return LevelSpec.of(loaded, loaded.name)


def budget(trial: bool, iterations: int = MAP_ITERATIONS) -> CountedClock:
    return CountedClock(unit="iterations", count=TRIAL_ITERATIONS if trial else iterations)


def on_papers_route(agent: str, number: int, name: str | None = None) -> AgentSpec:
    params = {"route": MAPS[number].route, "strict_order": True}
    return resolve_agent(agent, None, name=name, params=params)


def play(
    name: str,
    level: LevelSpec,
    entrants: list[AgentSpec],
    weights: Iterable[Weights],
    clock: CountedClock,
    games: int,
    workers: int | None,
) -> tuple[Grid, list[str]]:
    """The one game's grid, and the names of its columns."""
    grids, agents = Results.of(
        name,
        entrants,
        [level],
        seed="2015",
        workers=workers,
        clock=clock,
        repeats=games,
        weights=weights,
    ).grids()
    return grids[level.game], agents


def mean_over_maps(by_map: Sequence[Floats]) -> Floats:
    """Of each map's completed games. It is empty if some map has none, as the maps differ."""
    if not all(map(len, by_map)):
        return np.empty(0)
    return np.mean([results.mean(axis=0) for results in by_map], axis=0)


def publish(path: Path, tables: Sequence[Table]) -> None:
    text = "\n".join(map(markdown, tables))
    print(text)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
