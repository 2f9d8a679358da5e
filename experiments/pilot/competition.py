"""Plays the competition's maps and the bundled ones, and compares the pilot with PurofMovio."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import common
import typer

from fairtick.replay import Replay
from fairtick.results import MatchResult
from fairtick_agents import Pilot
from fairtick_cli.experiment import Results, Trial, run, slashed
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.reports.formats import markdown
from fairtick_server.reports.tables import Table

Folders = Annotated[
    list[Path],
    typer.Argument(
        exists=True, file_okay=False, help="Hold purofmovio.csv and the maps, at any depth."
    ),
]
Calls = Annotated[int | None, typer.Option(min=1, help="A counted budget in place of 40 ms.")]
_AHEAD, _BEHIND = "as good in all three", "dominated"


def find(folders: list[Path], name: str) -> Path:
    for folder in folders:
        for path in sorted(folder.rglob(name)):
            return path
    raise typer.BadParameter(f"none of the folders holds {name}.")


def read_rival(path: Path) -> dict[str, list[float]]:
    """The means of its completed games, by map file."""
    results = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            if row["outcome"] == "completed":
                values = [float(row[name]) for name in ("time", "fuel_used", "damage")]
                results[row["map_file"]].append(values)
    return {name: common.means(games) for name, games in results.items()}


def peak_megabytes(replay: Replay) -> int:
    figures = replay.seats[0].figures
    return max((move.get("megabytes", 0) for move in figures.moves.values()), default=0)


def verdict(ours: list[float], theirs: list[float]) -> str:
    if all(own <= other for own, other in zip(ours, theirs, strict=True)):
        return _AHEAD
    if all(own >= other for own, other in zip(ours, theirs, strict=True)):
        return _BEHIND
    return "neither"


def comparison(ours: dict[str, list[float]], rival: dict[str, list[float]]) -> Table:
    def row(name: str, own: list[float], other: list[float]) -> list[str]:
        change = f"{sum(own) / sum(other) - 1:+.1%}"
        return [name, slashed(own), slashed(other), change, verdict(own, other)]

    names = [name for name in rival if ours.get(name)]
    rows = [row(name, ours[name], rival[name]) for name in names]
    verdicts = [each[-1] for each in rows]
    note = (
        f"Mean time / fuel / damage of completed games. Of {len(names)} maps, the pilot is "
        f"{_AHEAD} on {verdicts.count(_AHEAD)} and {_BEHIND} on {verdicts.count(_BEHIND)}."
    )
    if names:
        overall = [common.means([side[name] for name in names]) for side in (ours, rival)]
        rows.append(row("Mean", *overall))
    headers = ["Map", "pilot", "PurofMovio", "Sum", "Verdict"]
    return Table("Against PurofMovio", headers, rows, (0, 4), note)


def conduct(results: Results, by_map: dict[str, list[MatchResult]]) -> Table:
    peaks = {match.id: peak_megabytes(results.replay(match)) for match in results.matches}
    rows = []
    for name, games in {**by_map, "All": [m for each in by_map.values() for m in each]}.items():
        won = common.completed(games)
        late, moves = sum(m.seats[0].late_moves for m in games), sum(m.ticks for m in games)
        result = [f"{len(won)}/{len(games)}", slashed(common.means(won))]
        lateness = f"{late} of {moves} ({late / max(moves, 1):.2%})"
        rows.append([name, *result, lateness, str(max(peaks[match.id] for match in games))])
    headers = ["Map", "Completed", "Time / fuel / damage", "Late moves", "Peak MB"]
    return Table("Every map", headers, rows, (0,))


def main(
    folders: Folders,
    only: common.Only = None,
    repeats: common.Repeats = 1,
    workers: common.Workers = 1,
    calls: Calls = None,
    trial: Trial = False,
) -> None:
    """Interrupt it at any time: the same command goes on. Twenty maps take about 15 minutes."""
    rival = read_rival(find(folders, "purofmovio.csv"))
    maps = [*(find(folders, name) for name in rival), *common.bundled_maps()]
    if trial:
        maps, only, repeats, calls = maps[:1], None, 1, common.TRIAL_CALLS
    levels = common.levels_of(maps, only)
    Pilot()  # compiles, which a league does in advance only for installed agents
    entrant = resolve_agent("metered.py", Path(__file__).parent, name="pilot")
    results = Results.of(
        "pilot-competition",
        [entrant],
        levels,
        seed=common.SEED,
        workers=workers,
        clock=common.budget(calls),
        repeats=repeats,
    )
    by_map = {level.game: [m for m in results.matches if m.game == level.game] for level in levels}
    ours = {name: common.means(common.completed(games)) for name, games in by_map.items()}
    print(markdown(comparison(ours, rival)), markdown(conduct(results, by_map)), sep="\n")


if __name__ == "__main__":
    run(main)
