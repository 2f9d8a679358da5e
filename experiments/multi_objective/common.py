"""What the experiments share. Each is a series of league runs, so each can be resumed."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from paper import MAP_ITERATIONS, MAPS

import fairtick_games
from fairtick.protocol import CountedClock
from fairtick_cli.league import results_of
from fairtick_server.leagues.plan import Plan
from fairtick_server.playing.agents import AgentSpec, resolve_agent
from fairtick_server.playing.spec import Conditions, LevelSpec
from fairtick_server.rankings.grid import Grid, Weights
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
Out = Annotated[Path, typer.Option(help="The folder for the results.")]

RESULTS = Path(__file__).parent / "results"
_SEED = "2015"


class Results(NamedTuple):
    grid: Grid
    agents: list[str]
    """The names of its columns."""


def level_of(game: str | Path) -> LevelSpec:
    loaded = fairtick_games.load(game)
    return LevelSpec.of(loaded, loaded.name)


def budget(iterations: int) -> Conditions:
    return Conditions(clock=CountedClock(unit="iterations", count=iterations))


def on_papers_route(agent: str, number: int, name: str | None = None) -> AgentSpec:
    params = {"route": MAPS[number].route, "strict_order": True}
    return resolve_agent(agent, None, name=name, params=params)


def play(
    name: str,
    level: LevelSpec,
    entrants: list[AgentSpec],
    weights: Iterable[Weights],
    games: int,
    workers: int | None,
    iterations: int = MAP_ITERATIONS,
) -> Results:
    plan = Plan(
        name=name,
        entrants=entrants,
        levels=[level],
        conditions=budget(iterations),
        repeats=games,
        seed=_SEED,
        weights=list(weights),
        ranking="hypervolume",
    )
    grids, agents = results_of(plan, workers)
    return Results(grids[level.game], agents)


def slashed(values: Iterable[float], style: str = ".0f") -> str:
    return " / ".join(format(value, style) for value in values)


def publish(path: Path, tables: Sequence[Table]) -> None:
    text = "\n".join(map(markdown, tables))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    print(text)
