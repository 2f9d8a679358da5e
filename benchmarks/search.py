"""The general agents: iterations in 40 ms against Java's sampleMCTS, and late moves over HTTP."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.forward_model import mid_game
from benchmarks.java_baseline import baselines, machine_advantage, parser_for, playable_corpus

from fairtick import Budget
from fairtick.loading import installed_class
from fairtick_games import Game
from fairtick_games.bench import after_idling, measure_from

AGENTS = [
    "mcts",
    "fast-evo",
    "kb-fast-evo",
    "kb-pathfinding",
    "potential-field",
    "olets",
    "rhea",
    "iterated-width",
]
TICKS = 200


def iterations(game: Game, name: str, **params: str) -> float:
    """The median over seven start states, for one agent that plays on as it would in a match."""
    agent, counts = installed_class(name)(**params), []
    for seed in range(7):
        agent.act(after_idling(game, seed), Budget.of_seconds(0.04))
        counts.append(agent.take_figures()["iterations"])
    return statistics.median(counts)


def against_java(reference: Path) -> None:
    """A closed loop skips the steps to its nodes, so potential-field is counted both ways."""
    rows, ratios = baselines(reference), []
    shares: dict[str, list[float]] = {"closed": [], "open": []}
    for row in rows:
        plain = iterations(row.game, "mcts")
        ratios.append(plain / row.mcts_iterations)
        for loop, found in shares.items():
            found.append(iterations(row.game, "potential-field", loop=loop) / plain)
        print(f"{row.game.name}: mcts {plain:,}, {ratios[-1]:.0f} times Java")
    mean = statistics.geometric_mean(ratios)
    print(f"mcts: geometric mean {mean:.0f}, scaled {mean / machine_advantage(rows[0]):.0f}")
    for loop, found in shares.items():
        share = statistics.geometric_mean(found)
        print(f"potential-field, {loop} loop: {share:.2f} of mcts, least {min(found):.2f}")


def late_moves(reference: Path) -> None:
    """Each agent plays up to 200 ticks of each of the ten slowest games."""
    sources = playable_corpus(reference, "*physics")
    sources.sort(key=lambda each: measure_from(mid_game(each.load()), 0.01).advances_per_cpu_s)
    print("Slowest at level 0:", ", ".join(source.name for source in sources[:10]))
    games = [str(source.path.resolve()) for source in sources[:10]]
    with tempfile.TemporaryDirectory() as scratch:
        league = {
            "name": "late",
            "agents": AGENTS,
            "games": games,
            "levels": [0],
            "max_ticks": TICKS,
        }
        file = Path(scratch, "late.toml")
        file.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in league.items()))
        command = [sys.executable, "-m", "fairtick_cli", "league", "run", str(file), "--json"]
        board = json.loads(
            subprocess.check_output(command, env={**os.environ, "FAIRTICK_HOME": scratch})
        )
    rows = [row for table in board["games"] for row in table["rows"]]
    for standing in board["standings"]:
        moves = sum(row["mean_ticks"] for row in rows if row["agent"] == standing["agent"])
        late, name = standing["late_moves"], standing["agent"]
        print(f"{name}: {late} late of {moves:.0f} moves, {standing['forfeits']} forfeits")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--late", action="store_true", help="count late moves; takes 5 minutes")
    options = parser.parse_args()
    (late_moves if options.late else against_java)(options.reference)


if __name__ == "__main__":
    main()
