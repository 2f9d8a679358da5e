"""Table II: on how many maps each algorithm dominates each other. PurofMovio is left out."""

from typing import Annotated

import common
import numpy as np
import typer
from paper import MAPS, TABLE_2, WEIGHTS

from fairtick_cli.experiment import Trial, run, slashed
from fairtick_cli.options import Workers
from fairtick_server.rankings.dominance import dominance_of, leads
from fairtick_server.rankings.vectors import gains
from fairtick_server.reports.tables import Table

AGENTS = {
    "mo-mcts": "mo-mcts",
    "nsga2": "nsga2",
    "nsga2-restart": "nsga2:restart=true",
    "weighted-mcts": "weighted-mcts",
}


def main(
    folder: common.MapFolder,
    games: common.Games = 30,
    vectors: Annotated[int, typer.Option(min=1, max=4, help="How many of W1 to W4.")] = 4,
    numbers: common.MapNumbers = None,
    workers: Workers = None,
    out: common.Out = common.OUT,
    trial: Trial = False,
) -> None:
    if trial:
        games, vectors, numbers, out = 1, 1, common.TRIAL_MAPS, out / "trial"
    names, weights = list(WEIGHTS)[:vectors], list(WEIGHTS.values())[:vectors]
    grids, clock = [], common.budget(trial)
    for number in numbers or MAPS:
        level = common.level_of(folder / MAPS[number].file)
        entrants = [common.on_papers_route(agent, number, name) for name, agent in AGENTS.items()]
        grid, agents = common.play(
            f"table2-{number}", level, entrants, weights, clock, games, workers
        )
        grids.append(grid)

    pairs = []
    for pair in dominance_of(grids, agents):
        index = weights.index(pair.weights)
        published = slashed(TABLE_2[pair[:2]][index]) if pair[:2] in TABLE_2 else ""
        first, second = map(agents.index, pair[:2])
        samples = [gains(grid)[grid.plays_with(pair.weights)] for grid in grids]
        signs = np.array([leads(each[:, first], each[:, second]) for each in samples])
        alone = [slashed((signs == sign).sum(axis=0)) for sign in (1, -1)]
        pairs.append([names[index], *pair[:2], slashed(pair[3:]), published, *alone])
    means = []
    for name, vector in zip(names, weights, strict=True):
        for column, agent in enumerate(agents):
            by_map = [
                grid.values[grid.plays_with(vector) & (grid.won[:, column] == 1), column]
                for grid in grids
            ]
            count = f"{sum(map(len, by_map))}/{games * len(grids)}"
            means.append([name, agent, count, slashed(common.mean_over_maps(by_map))])

    note = (
        f"Maps won / undecided / lost by the first, from {games} games for each map and agent. "
        "Then the maps on which it is significantly better, and worse, in time / fuel / damage."
    )
    headers = ["Weights", "First", "Second", "Fairtick", "Published", "Better in", "Worse in"]
    mean_headers = ["Weights", "Agent", "Completed", "Time / fuel / damage"]
    tables = [
        Table("Dominance", headers, sorted(pairs), (0, 1, 2), note),
        Table("Means over the maps", mean_headers, means, (0, 1)),
    ]
    common.publish(out / "table2.md", tables)


if __name__ == "__main__":
    run(main)
