"""Measures `portfolio` on GVGAI's games. Interrupt it at any time: the same command goes on."""

from pathlib import Path
from statistics import mean
from typing import Annotated, Literal

import numpy as np
import typer
from corpus import Corpus
from scipy.stats import binomtest

from fairtick.loading import installed_class
from fairtick.parameters import parameters_of
from fairtick.protocol import CountedClock
from fairtick_cli.experiment import Results, Trial, run
from fairtick_cli.options import Workers
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.playing.spec import LevelSpec
from fairtick_server.rankings.grid import Grid
from fairtick_server.rankings.statistics import mean_interval, rate_interval
from fairtick_server.reports.formats import markdown
from fairtick_server.reports.tables import Table

Reference = Annotated[
    Path,
    typer.Argument(exists=True, file_okay=False, help="Holds vgdl/games/ and published/."),
]
Levels = Annotated[list[int] | None, typer.Option("--level", help="By default, all five.")]
# Their steps take so long that a counted budget would be spent mostly on them.
SLOW_GAMES = {"assemblyline", "boulderchase", "deflection", "lasers", "rivers"}
UNPLAYABLE = "invest"  # its file names an effect that does not exist; its plays count as lost
TRIAL_GAME, TRIAL_TICKS = "aliens", 10  # a classic one, so that no trial plays a game set aside


def play(
    name: str, agent: str, levels: list[LevelSpec], clock: CountedClock | None, workers: int | None
) -> dict[str, Grid]:
    entrants = [resolve_agent(agent, None)]
    return Results.of(name, entrants, levels, seed="2027", workers=workers, clock=clock).grids()[0]


def percent(rate: float, interval: tuple[float, float] | None) -> str:
    return f"{rate:.1%}" + (f" ({interval[0]:.0%} to {interval[1]:.0%})" if interval else "")


def strength(
    reference: Reference,
    games: Literal["classic", "set-aside"],
    levels: Levels = None,
    workers: Workers = None,
    trial: Trial = False,
) -> None:
    """Play each level once at 40 ms over HTTP, and compare with the best published agent."""
    corpus = Corpus(reference)
    names = corpus.classic if games == "classic" else corpus.set_aside
    levels = levels or [*range(5)]
    if trial:
        games, names, levels = "classic", [TRIAL_GAME], [0]
    playable = [name for name in names if name != UNPLAYABLE]
    specs = corpus.levels(playable, levels, TRIAL_TICKS if trial else None)
    grids = play(f"portfolio-{games}", "portfolio", specs, None, workers)
    rival, published = corpus.best_published(names)

    def total(field: str) -> int:
        return int(sum(getattr(grid, field).sum() for grid in grids.values()))

    rates = {name: grids[name].won.mean() if name in grids else 0.0 for name in names}
    rows = [[name, f"{rates[name]:.0%}", f"{published[name]:.0%}"] for name in names]
    wins, plays = total("won"), len(names) * len(levels)
    overall = percent(wins / plays, rate_interval(wins, plays))
    rows.append([f"All {plays} plays", overall, f"{mean(published.values()):.1%}"])
    leads = np.array([rates[name] - published[name] for name in names])
    note = (
        f"Lead, with games as the unit: {percent(leads.mean(), mean_interval(leads))}. "
        f"Late on {total('late_moves')} of {total('ticks'):,} moves; {total('forfeited')} forfeits."
    )
    print(markdown(Table(f"Wins: {games} games", ["Game", "portfolio", rival], rows, (0,), note)))


def techniques(
    reference: Reference,
    without: Annotated[list[str] | None, typer.Option(help="By default, each in turn.")] = None,
    calls: Annotated[int, typer.Option(min=1, help="For each move.")] = 1000,
    levels: Levels = None,
    workers: Workers = None,
    trial: Trial = False,
) -> None:
    """Leave out one technique at a time, on the tuning games and a counted budget."""
    corpus = Corpus(reference)
    if trial:
        specs, without = corpus.levels([TRIAL_GAME], [0], TRIAL_TICKS), ["thinking"]
    else:
        specs = corpus.levels(sorted(set(corpus.tuning) - SLOW_GAMES), levels or [*range(5)])
    clock = CountedClock(unit="calls", count=calls)

    def wins(technique: str) -> np.ndarray:
        agent = f"portfolio:without={technique}"
        grids = play(f"portfolio-without-{technique}", agent, specs, clock, workers)
        return np.concatenate([grids[name].won[:, 0] for name in sorted(grids)])

    nothing, *every = parameters_of(installed_class("portfolio"))["without"].choices
    whole, rows = wins(nothing), []
    for technique in without or every:
        gains = whole - wins(technique)
        better, worse = int((gains > 0).sum()), int((gains < 0).sum())
        p_value = binomtest(better, better + worse).pvalue if better + worse else 1
        rows.append([technique, f"{100 * gains.mean():+.1f}", f"{better}", f"{worse}"])
        rows[-1].append(f"{p_value:.2g}")
    headers = ["Technique", "Points that it adds", "Won only with", "Won only without", "p"]
    note = f"With all of them it wins {whole.mean():.1%} of {len(whole)} plays."
    print(markdown(Table(f"At {calls} calls a move", headers, rows, (0,), note)))


if __name__ == "__main__":
    run(strength, techniques)
