"""The games with published figures, split into those used in tuning and those set aside."""

import csv
from collections import defaultdict
from pathlib import Path
from statistics import mean

import fairtick_games
from fairtick_server.playing.spec import LevelSpec


class Corpus:
    def __init__(self, reference: Path) -> None:
        self._files = {path.stem: path for path in reference.glob("vgdl/games/*physics/*.txt")}
        rows = _rows(reference / "published/gvgai_best_known.csv")
        published = {row["game"] for row in rows if row["scope"] == "game_best"} & set(self._files)
        self.classic = sorted(
            row["game"]
            for row in _rows(reference / "published/gvgai_game_sets.csv")
            if row["set"] in ("2014_training", "2014_validation")
        )
        others = sorted(published - set(self.classic))
        self.set_aside = others[2::3]
        self.tuning = sorted(published - set(self.set_aside))
        self._win_rates: dict[str, dict[str, float]] = defaultdict(dict)
        for row in rows:
            if row["scope"] == "game" and row["source"].startswith("Stephenson"):
                self._win_rates[row["agent"]][row["game"]] = float(row["win_rate"])

    def levels(
        self, games: list[str], numbers: list[int], max_ticks: int | None = None
    ) -> list[LevelSpec]:
        return [
            LevelSpec.of(fairtick_games.load(self._files[game], number, max_ticks=max_ticks), game)
            for game in games
            for number in numbers
        ]

    def best_published(self, games: list[str]) -> tuple[str, dict[str, float]]:
        """The agent that wins most of these games, and its win rate in each."""
        rates = {
            agent: {game: known.get(game, 0.0) for game in games}
            for agent, known in self._win_rates.items()
        }
        best = max(rates, key=lambda agent: mean(rates[agent].values()))
        return best, rates[best]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
