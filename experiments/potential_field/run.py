"""Reruns the potential-field paper's experiment, and writes its tables and plots."""

import json
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import paper
import typer
from comparison import comparison_page
from pictures import draw_pictures

import fairtick_games
from fairtick.protocol import CountedClock
from fairtick.replay import Replay
from fairtick_cli.experiment import Results, Trial, run
from fairtick_cli.options import Workers
from fairtick_cli.output import say
from fairtick_server.leagues.plan import plan_file
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.playing.spec import LevelSpec

PAPERS_CALLS = 480
OTHERS = ("fast-evo", "kb-pathfinding", "olets", "rhea", "iterated-width")
READINGS = (
    "potential-field",
    "potential-field:shape=absolute",
    "potential-field:sources=category",
    "potential-field:lethal_repels=false",
    "potential-field:noise_factor=1.5",
    "potential-field:loop=open",
    "mcts:loop=closed",
)


@dataclass(frozen=True)
class Part:
    agents: tuple[str, ...]
    calls: int
    repeats: int  # of each of a game's five levels


PARTS = {
    "paper": Part(paper.AGENTS, PAPERS_CALLS, repeats=5),
    "others": Part(OTHERS, PAPERS_CALLS, repeats=1),
    "tenfold": Part(paper.AGENTS, 10 * PAPERS_CALLS, repeats=1),
    "readings": Part(READINGS, PAPERS_CALLS, repeats=3),
}
PartName = StrEnum("PartName", list(PARTS))
Corpus = Annotated[
    Path | None,
    typer.Argument(
        exists=True,
        file_okay=False,
        help="Holds the 20 games of GVGAI's 2014 sets, at any depth. By default, the arcade games.",
    ),
]
Parts = Annotated[
    list[PartName] | None,
    typer.Option("--part", "--parts", help="Repeatable. By default, all but readings."),
]
Repeats = Annotated[int | None, typer.Option(min=1, help="Plays of each level, in every part.")]
TRIAL_TICKS = 3


def find_games(corpus: Path | None) -> list[str]:
    if corpus is None:
        return ["arcade/*"]
    games = []
    for name in (name for games in paper.WINS.values() for name in games):
        # The two-player folder has games of the same names.
        paths = [path for path in sorted(corpus.rglob(f"{name}.txt")) if players_of(path) == 1]
        if not paths:
            raise typer.BadParameter(f"{corpus} holds no single-player {name}.txt.")
        games.append(str(paths[0].resolve()))
    return games


def players_of(path: Path) -> int:
    return fairtick_games.load(path).players


def write_league(path: Path, calls: int, **keys: object) -> Path:
    """A key that is None is left out."""
    given = {key: value for key, value in keys.items() if value is not None}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in given.items()]
    path.write_text("".join(lines) + f"clock = {{ calls = {calls} }}\n", encoding="utf-8")
    return path


def shown_match(game: str, max_ticks: int | None) -> Replay:
    """One in which the agent attaches its weights to every move."""
    loaded = fairtick_games.load(game, max_ticks=max_ticks)
    results = Results.of(
        "potential-field-shown",
        [resolve_agent("potential-field:show_weights=true", None)],
        [LevelSpec.of(loaded, loaded.name)],
        seed="1",
        workers=1,
        clock=CountedClock(unit="calls", count=PAPERS_CALLS),
    )
    return results.replay(results.matches[0])


def main(
    corpus: Corpus = None,
    agent: Annotated[list[str] | None, typer.Option(help="One more entrant. Repeatable.")] = None,
    parts: Parts = None,
    out: Annotated[Path, typer.Option(file_okay=False)] = Path("potential-field-results"),
    repeats: Repeats = None,
    max_ticks: Annotated[int | None, typer.Option(min=1, help="Cut games short.")] = None,
    workers: Workers = None,
    trial: Trial = False,
) -> None:
    """Interrupt it at any time: the same command goes on."""
    names = [str(part) for part in parts or ("paper", "others", "tenfold")]
    if trial:
        names, repeats, max_ticks, out = ["paper"], 1, TRIAL_TICKS, out / "trial"
    games, boards = find_games(corpus), {}
    own = [str(Path(each).resolve()) if Path(each).is_file() else each for each in agent or ()]
    out.mkdir(parents=True, exist_ok=True)
    for name in names:
        file = write_league(
            out / f"{name}.toml",
            PARTS[name].calls,
            name=f"potential-field-{name}",
            agents=[*PARTS[name].agents, *own],
            games=games,
            levels=[0] if trial else None,
            repeats=repeats or PARTS[name].repeats,
            seed="potential field",
            max_ticks=max_ticks,
        )
        results = Results(plan_file(file), workers)
        results.write_report(out / name)
        boards[name] = results.leaderboard()
    page = comparison_page(boards, published=corpus is not None)
    (out / "comparison.md").write_text(page, encoding="utf-8")
    draw_pictures(shown_match(games[0] if corpus else "arcade/orchard", max_ticks), out)
    print(page)
    say(f"Tables for LaTeX, plots and pictures are in {out}/")


if __name__ == "__main__":
    run(main)
