"""Reruns the potential-field paper's experiment, and writes its tables and plots.

    python experiments/potential_field/run.py [CORPUS] [--agent my_agent.py] [--parts paper ...]

CORPUS is a folder that holds the 20 games of GVGAI's 2014 sets, at any depth. Without it the
bundled arcade games are played. Interrupt it at any time: the same command goes on.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import paper
from comparison import comparison_page
from pictures import draw_pictures

import fairtick_games
from fairtick.results import Leaderboard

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


def find_games(corpus: Path | None) -> list[str]:
    if corpus is None:
        return ["arcade/*"]
    games = []
    for name in (name for games in paper.WINS.values() for name in games):
        # The two-player folder has games of the same names.
        paths = [path for path in sorted(corpus.rglob(f"{name}.txt")) if players_of(path) == 1]
        if not paths:
            sys.exit(f"{corpus} holds no single-player {name}.txt")
        games.append(str(paths[0].resolve()))
    return games


def players_of(path: Path) -> int:
    return fairtick_games.load(path).players


def fairtick(out: Path, *words: object) -> str:
    """Run a command on a data folder of the experiment's own."""
    command = [sys.executable, "-m", "fairtick_cli", *map(str, words)]
    environment = {**os.environ, "FAIRTICK_HOME": str(out / "data")}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def run_part(name: str, games: list[str], options: argparse.Namespace) -> Leaderboard:
    part, out = PARTS[name], options.out
    own = [str(Path(each).resolve()) if Path(each).is_file() else each for each in options.agent]
    league = {
        "name": name,
        "agents": [*part.agents, *own],
        "games": games,
        "repeats": options.repeats or part.repeats,
        "seed": "potential field",
        **({"max_ticks": options.max_ticks} if options.max_ticks else {}),
    }
    text = "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in league.items()
    )
    text += f"clock = {{ calls = {part.calls} }}\n"
    file = out / f"{name}.toml"
    file.write_text(text, encoding="utf-8")

    # A finished league would be played afresh, so its standings are kept under what they depend on.
    files = [Path(each).read_bytes() for each in own if Path(each).is_file()]
    for source in (source for pattern in games for source in fairtick_games.find(pattern)):
        files += [path.read_bytes() for level in source.levels for path in source.files(level)]
    kept = out / "data" / f"{hashlib.sha256(b''.join([text.encode(), *files])).hexdigest()}.json"
    if not kept.exists():
        workers = ["--workers", options.workers] if options.workers else []
        standings = fairtick(out, "league", "run", file, "--json", *workers)
        fairtick(out, "league", "report", name, "--out", out / name)
        kept.write_text(standings, encoding="utf-8")
    return Leaderboard.model_validate_json(kept.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", nargs="?", type=Path)
    parser.add_argument("--agent", action="append", default=[], help="one more entrant")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["paper", "others", "tenfold"])
    parser.add_argument("--out", type=Path, default=Path("potential-field-results"))
    parser.add_argument("--repeats", type=int, help="plays of each level, in place of each part's")
    parser.add_argument("--max-ticks", type=int, help="cut games short, for a trial run")
    parser.add_argument("--workers", type=int, help="default: one per core")
    options = parser.parse_args()

    games = find_games(options.corpus)
    (options.out / "data").mkdir(parents=True, exist_ok=True)
    boards = {name: run_part(name, games, options) for name in options.parts}
    page = comparison_page(boards, published=options.corpus is not None)
    (options.out / "comparison.md").write_text(page, encoding="utf-8")
    shown = games[0] if options.corpus else "arcade/orchard"
    replay = options.out / "shown.replay"
    agent = "potential-field:show_weights=true"
    fairtick(
        options.out, "play", agent, shown, "--calls", PAPERS_CALLS, "--seed", 1, "--replay", replay
    )
    draw_pictures(replay, options.out)
    print(page)
    print(f"Tables for LaTeX, plots and pictures are in {options.out}/", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except fairtick_games.GameError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
