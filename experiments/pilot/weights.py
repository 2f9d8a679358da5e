"""Shows what raising each weight does to its own objective, on the bundled maps."""

from typing import Annotated

import common
import typer

from fairtick_cli.experiment import Results, Trial, run, slashed
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.reports.formats import markdown
from fairtick_server.reports.tables import Table

EQUAL = (1.0, 1.0, 1.0)
RAISED = {"time": (4.0, 1.0, 1.0), "fuel": (1.0, 4.0, 1.0), "damage": (1.0, 1.0, 4.0)}


def main(
    only: common.Only = None,
    repeats: common.Repeats = 1,
    workers: common.Workers = 1,
    calls: Annotated[int, typer.Option(min=0, help="For each move; 0 is 40 ms.")] = 30_000,
    trial: Trial = False,
) -> None:
    """Interrupt it at any time: the same command goes on. It takes about a minute."""
    if trial:
        only, repeats, calls = ["hall-2"], 1, common.TRIAL_CALLS
    levels, vectors = common.levels_of(common.bundled_maps(), only), [EQUAL, *RAISED.values()]
    entrant = resolve_agent("pilot", None)
    matches = Results.of(
        "pilot-weights",
        [entrant],
        levels,
        seed=common.SEED,
        workers=workers,
        clock=common.budget(calls),
        repeats=repeats,
        weights=vectors,
    ).matches

    def results(weights: tuple[float, ...], game: str = "") -> list[list[float]]:
        wanted = [m for m in matches if m.weights == list(weights) and game in ("", m.game)]
        return common.completed(wanted)

    def row(weights: tuple[float, ...]) -> list[str]:
        count = f"{len(results(weights))}/{len(levels) * repeats}"
        return [slashed(weights), count, slashed(common.means(results(weights)))]

    rows = [[*row(EQUAL), ""]]
    for index, (name, weights) in enumerate(RAISED.items()):
        pairs = [
            [common.means(results(each, level.game)) for each in (weights, EQUAL)]
            for level in levels
        ]
        changes = [raised[index] - equal[index] for raised, equal in pairs if raised and equal]
        lower, higher = sum(each < 0 for each in changes), sum(each > 0 for each in changes)
        rows.append([*row(weights), f"{name}: lower on {lower}, higher on {higher}"])
    headers = ["Weights", "Completed", "Time / fuel / damage", "Maps, beside equal weights"]
    print(markdown(Table("Raising each weight", headers, rows, (0, 3))))


if __name__ == "__main__":
    run(main)
