"""Table I: MO-MCTS on the ten maps with four fixed vectors of weights."""

import common
import numpy as np
from paper import MAPS, TABLE_1, WEIGHTS

from fairtick_cli.experiment import Trial, run, slashed
from fairtick_cli.options import Workers
from fairtick_server.reports.tables import Table
from fairtick_server.reports.vector_tables import means_with_errors


def main(
    folder: common.MapFolder,
    games: common.Games = 30,
    numbers: common.MapNumbers = None,
    workers: Workers = None,
    out: common.Out = common.OUT,
    trial: Trial = False,
) -> None:
    if trial:
        games, numbers, out = 1, common.TRIAL_MAPS, out / "trial"
    numbers, clock = numbers or list(MAPS), common.budget(trial)
    completed = {}
    for number in numbers:
        level = common.level_of(folder / MAPS[number].file)
        entrants = [common.on_papers_route("mo-mcts", number)]
        grid, _ = common.play(
            f"table1-{number}", level, entrants, WEIGHTS.values(), clock, games, workers
        )
        for name, weights in WEIGHTS.items():
            won = grid.plays_with(weights) & (grid.won[:, 0] == 1)
            completed[number, name] = grid.values[won, 0]

    cells, summary = [], []
    for index, name in enumerate(WEIGHTS):
        ours = [completed[number, name] for number in numbers]
        theirs = [TABLE_1[number][index] for number in numbers]
        for number, results, published in zip(numbers, ours, theirs, strict=True):
            row = [f"{len(results)}/{games}", means_with_errors(results), slashed(published)]
            cells.append([name, str(number), *row])
        means = common.mean_over_maps(ours), np.mean(theirs, axis=0)
        count = f"{sum(map(len, ours))}/{games * len(ours)}"
        difference = slashed(means[0] / means[1] - 1, "+.1%") if means[0].size else ""
        summary.append([name, count, *map(slashed, means), difference])

    headers = ["Completed", "Fairtick", "Published"]
    note = f"Time / fuel / damage of completed games, {games} played for each map and weights."
    tables = [
        Table("Means over the maps", ["Weights", *headers, "Difference"], summary, (0,), note),
        Table(
            "Each map", ["Weights", "Map", *headers], cells, (0,), "Standard errors in brackets."
        ),
    ]
    common.publish(out / "table1.md", tables)


if __name__ == "__main__":
    run(main)
