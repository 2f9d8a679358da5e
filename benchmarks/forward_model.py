"""The VGDL forward model: against Java, over the whole corpus, on large levels, and starting up."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from benchmarks.java_baseline import baselines, machine_advantage, parser_for, playable_corpus

import fairtick_games
from fairtick_games.bench import after_idling, measure, measure_from

MID_GAME_TICK = 300
FIRST_STEP = "import fairtick_games; fairtick_games.load('arcade/orchard').start().step('NIL')"
PADDING = {"zelda": "w", "boulderdash": ".", "sokoban": ".", "digdug": "w"}


def against_java(reference: Path) -> None:
    rows, ratios = baselines(reference), []
    print("| Game | Steps per CPU-second | Times Java |\n| --- | --: | --: |")
    for row in rows:
        speed = measure(row.game).advances_per_cpu_s
        ratios.append(speed / row.advances_per_cpu_s)
        print(f"| {row.game.name} | {speed:,.0f} | {ratios[-1]:.0f} |")
    mean, least, advantage = (
        statistics.geometric_mean(ratios),
        min(ratios),
        machine_advantage(rows[0]),
    )
    print(f"Geometric mean {mean:.0f}, least {least:.0f}")
    print(f"Scaled by the calibration: {mean / advantage:.0f} and {least / advantage:.0f}\n")


def mid_game(game: fairtick_games.Game) -> fairtick_games.State:
    """Random play that backs away from endings, for as long as it can."""
    state, chance = game.start(), random.Random(0)
    for _ in range(5 * MID_GAME_TICK):
        ahead = state.copy()
        ahead.step([chance.choice(game.action_names) for _ in range(game.players)])
        state = state if ahead.over or state.tick == MID_GAME_TICK else ahead
    return state


def whole_corpus(reference: Path) -> None:
    speeds, loads = [], []
    for source in playable_corpus(reference):
        for level in source.levels:
            started = time.perf_counter()
            game = source.load(level)
            loads.append(time.perf_counter() - started)
            speed = measure_from(mid_game(game), seconds=0.01).advances_per_cpu_s
            speeds.append((speed, f"{source.path.parent.name}/{source.name}", level))
    speeds.sort()
    print(f"{len(speeds)} levels in mid-game, steps per CPU-second:")
    print(f"  geometric mean {statistics.geometric_mean(each[0] for each in speeds):,.0f}")
    slowest = {name: (speed, level) for speed, name, level in reversed(speeds)}
    for name, (speed, level) in sorted(slowest.items(), key=lambda item: item[1])[:15]:
        print(f"  {name}, level {level}: {speed:,.0f}")
    print(
        f"Loading: median {statistics.median(loads) * 1e3:.1f} ms, most {max(loads) * 1e3:.1f} ms\n"
    )


def python_step_seconds(game: fairtick_games.Game) -> float:
    root = after_idling(game, seed=0)

    def rollout() -> None:
        state = root.copy()
        for action in ("LEFT", "UP", "RIGHT", "DOWN", "NIL") * 2:
            state.step(action)

    return min(timeit.repeat(rollout, number=1000, repeat=5)) / 10_000


def ten_times_the_cells(reference: Path, scratch: Path) -> None:
    """Level 0 is widened with walls, floor or earth. The block size is held, as it sets speeds."""
    for name, filler in PADDING.items():
        source = fairtick_games.find(f"vgdl/games/gridphysics/{name}.txt", reference)[0]
        small, (rules, level) = source.load(), (path.read_text() for path in source.files(0))
        first, rest = rules.split("\n", 1)
        (scratch / "wide.txt").write_text(f"{first} square_size={small.model.block}\n{rest}")
        rows = [row.ljust(10 * small.size[0], filler) for row in level.splitlines()]
        (scratch / "wide_lvl0.txt").write_text("\n".join(rows))
        wide = fairtick_games.load(scratch / "wide.txt")
        compiled = measure(small).advances_per_cpu_s / measure(wide).advances_per_cpu_s
        python = python_step_seconds(wide) / python_step_seconds(small)
        print(f"Ten times the cells, {name}: {compiled:.2f} compiled, {python:.2f} from Python")


def starting(scratch: Path) -> None:
    def seconds() -> float:
        started = time.perf_counter()
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(scratch / "cache")}
        subprocess.run([sys.executable, "-c", FIRST_STEP], env=environment, check=True)
        return time.perf_counter() - started

    print(f"\nTo the first step with nothing compiled: {seconds():.1f} s")
    print(f"And afterwards: {statistics.median(seconds() for _ in range(5)):.2f} s")


def main() -> None:
    reference = parser_for(__doc__).parse_args().reference
    against_java(reference)
    whole_corpus(reference)
    with tempfile.TemporaryDirectory() as scratch:
        ten_times_the_cells(reference, Path(scratch))
        starting(Path(scratch))


if __name__ == "__main__":
    main()
