"""Deep Sea Treasure: how often each algorithm ends on each true point, as the weights change."""

from typing import Annotated, Literal

import common
import numpy as np
import typer
from matplotlib.figure import Figure
from paper import SEA_ITERATIONS

import fairtick_games
from fairtick import State
from fairtick_cli.experiment import Trial, run
from fairtick_cli.options import Workers
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.rankings import vectors
from fairtick_server.rankings.grid import Floats
from fairtick_server.reports.tables import Table

AGENTS = ("mo-mcts", "nsga2", "weighted-mcts")


def true_front(start: State) -> list[tuple[float, ...]]:
    """The quickest way to each treasure, by breadth-first search."""
    seen, waiting, front = set(), [start], []
    for state in waiting:
        place = state.observe()["x"], state.observe()["y"]
        if place not in seen:
            seen.add(place)
            front += [state.objectives] * state.over
            for action in state.actions:
                waiting.append(state.copy())
                waiting[-1].step(action)
    return front


def plot(
    shares: Floats, rates: Floats, agents: list[str], front: list[tuple[float, ...]]
) -> Figure:
    figure = Figure(figsize=(8, 2.2 * len(agents)), dpi=110, layout="constrained")
    panels = figure.subplots(len(agents), sharex=True)
    for axes, agent, by_point in zip(panels, agents, rates.swapaxes(0, 1), strict=True):
        lines = axes.plot(shares, 100 * by_point)
        axes.set(title=agent, ylabel="Games (%)", ylim=(-3, 103))
    axes.set_xlabel("Weight on moves")
    labels = [f"{moves:g}, {treasure:g}" for moves, treasure in front]
    figure.legend(lines, labels, title="Moves, treasure", loc="outside right center")
    return figure


def main(
    games: common.Games = 100,
    steps: Annotated[int, typer.Option(min=1, help="Between weights 0 and 1.")] = 100,
    sea: Literal["concave", "convex"] = "concave",
    workers: Workers = None,
    out: common.Out = common.OUT,
    trial: Trial = False,
) -> None:
    if trial:
        games, steps, out = 1, 1, out / "trial"
    game, clock = f"treasure/{sea}", common.budget(trial, SEA_ITERATIONS)
    weights = [(step / steps, (steps - step) / steps) for step in range(steps + 1)]
    entrants = [resolve_agent(agent, None) for agent in AGENTS]
    grid, agents = common.play(
        f"sweep-{sea}", common.level_of(game), entrants, weights, clock, games, workers
    )

    front = true_front(fairtick_games.load(game).start())
    hits = (grid.values[:, :, None] == front).all(axis=3)  # by play, agent and true point
    volumes = vectors.hypervolumes(grid, np.ones((1, len(hits))))[0]
    ends = np.isin(grid.values[:, :, 1], [front[0][1], front[-1][1]])
    rows = [
        [
            agent,
            f"{hits[:, column].any(axis=0).sum()} of {len(front)}",
            f"{volumes[column]:g}",
            f"{hits[:, column].any(axis=1).mean():.1%}",
            f"{ends[:, column].mean():.1%}",
        ]
        for column, agent in enumerate(agents)
    ]
    headers = ["Agent", "True points", "Hypervolume", "On a true point", "At an end's treasure"]
    note = f"{len(weights)} weights, {games} games each. The last two columns are shares of games."
    common.publish(out / f"sweep-{sea}.md", [Table(game, headers, rows, (0,), note)])
    rates = np.array([hits[grid.plays_with(each)].mean(axis=0) for each in weights])
    plot(np.array(weights)[:, 0], rates, agents, front).savefig(out / f"sweep-{sea}.png")


if __name__ == "__main__":
    run(main)
