"""Java GVGAI's recorded figures, and a yardstick that carries them to this machine."""

import argparse
import csv
import logging
import timeit
from pathlib import Path
from typing import NamedTuple

import fairtick_games

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"

logging.getLogger("fairtick_games").setLevel(logging.ERROR)  # the corpus's traps would bury figures


class Baseline(NamedTuple):
    game: fairtick_games.Game
    advances_per_cpu_s: float
    mcts_iterations: float
    calibration_seconds: float


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--reference", type=Path, default=REFERENCE, help="holds baselines/, vgdl/ and ptsp/"
    )
    return parser


def baselines(reference: Path) -> list[Baseline]:
    with (reference / "baselines/java_forward_model.csv").open(newline="") as file:
        return [
            Baseline(
                fairtick_games.load(reference / f"vgdl/games/gridphysics/{row['game']}.txt"),
                float(row["advances_per_cpu_s"]),
                float(row["sample_mcts_iterations_per_40ms"]),
                float(row["calibration_cpu_s"]),
            )
            for row in csv.DictReader(file)
        ]


def machine_advantage(baseline: Baseline) -> float:
    """How many times as fast as the baseline's machine this one runs a fixed Python loop."""
    seconds = min(timeit.repeat("sum(i*i for i in range(5_000_000))", number=1, repeat=5))
    print(f"Calibration loop: {seconds:.3f} s here, {baseline.calibration_seconds} s for Java's")
    return baseline.calibration_seconds / seconds


def playable_corpus(reference: Path, folders: str = "*") -> list[fairtick_games.GameSource]:
    sources = fairtick_games.find(f"{folders}/*.txt", reference / "vgdl/games")
    return [each for each in sources if all(found.severity != "error" for found in each.check())]
