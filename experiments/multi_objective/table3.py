"""Table III: weights evolved for each leg, against the three constant genomes."""

import functools
from typing import Annotated

import common
import typer
from paper import MAPS, TABLE_1, TABLE_3

from fairtick_cli.experiment import Trial, run, slashed
from fairtick_cli.league import results_of
from fairtick_cli.options import Workers
from fairtick_cli.output import say
from fairtick_server.playing.spec import Conditions
from fairtick_server.reports.tables import Table
from fairtick_server.reports.vector_tables import means_with_errors
from fairtick_server.tuning.climber import dominates
from fairtick_server.tuning.tuner import Tuner


def main(
    folder: common.MapFolder,
    generations: Annotated[int, typer.Option(min=1)] = 50,
    games: Annotated[int, typer.Option(min=1, help="For each genome.")] = 10,
    final_games: Annotated[int, typer.Option(min=1, help="For each row of the table.")] = 30,
    numbers: common.MapNumbers = None,
    workers: Workers = None,
    out: common.Out = common.OUT,
    trial: Trial = False,
) -> None:
    if trial:
        generations = games = final_games = 1
        numbers, out = common.TRIAL_MAPS, out / "trial"
    rows = []
    for number in numbers or MAPS:
        tuner = Tuner(
            name=f"table3-{number}",
            agent=common.on_papers_route("mo-mcts", number),
            route=[int(stop) for stop in MAPS[number].route.split()],
            level=common.level_of(folder / MAPS[number].file),
            conditions=Conditions(clock=common.budget(trial)),
            seed=f"map {number}",
            play=functools.partial(results_of, workers=workers),
        )
        trials = tuner.confirm(tuner.tune(generations, games, say), final_games)
        for each, published in zip(trials, [*TABLE_1[number][:3], TABLE_3[number]], strict=True):
            ours = f"{len(each.completed)}/{each.played}", means_with_errors(each.completed)
            beaten = "yes" if dominates(trials[-1].fitness, each.fitness) else "no"
            rows.append([str(number), each.genome, *ours, beaten, slashed(published)])

    headers = ["Map", "Genome", "Completed", "Fairtick", "Dominated by evolved", "Published"]
    note = (
        f"Time / fuel / damage on fresh games. Each map's last genome was evolved over "
        f"{generations} generations of {games} games a genome; the paper's is its own."
    )
    common.publish(out / "table3.md", [Table("Evolved weights", headers, rows, (1,), note)])


if __name__ == "__main__":
    run(main)
