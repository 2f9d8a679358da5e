"""A sea on disk: a `.sea` file with a line of words for each row."""

import re
from pathlib import Path

from pydantic import ValidationError

from fairtick_games.findings import Findings, first_problem, quote
from fairtick_games.solo.game import SingleFileSource
from fairtick_games.text import read_lines
from fairtick_games.treasure.engine.layout import MAX_SIDE, WATER
from fairtick_games.treasure.game import Chart, TreasureGame

_SCENERY = {".": WATER, "#": None}
_VALUE = re.compile(r"[0-9]{1,6}(\.[0-9]+)?")


class TreasureSource(SingleFileSource):
    @staticmethod
    def recognises(path: Path) -> bool:
        return path.suffix.lower() == ".sea"

    def summary(self) -> str:
        return (
            "Dive for one treasure, which ends the game. Deeper ones are worth more, but every "
            "move counts against you, so no single treasure is the best."
        )

    def _read(self, findings: Findings, max_ticks: int | None) -> TreasureGame:
        rows: list[tuple[float | None, ...]] = []
        for number, line in enumerate(read_lines(self.path, findings), 1):
            if not (words := line.split()):
                continue
            if len(words) > MAX_SIDE or len(rows) == MAX_SIDE:
                raise findings.refusal(number, f"a sea has at most {MAX_SIDE} rows and columns")
            if rows and len(words) != len(rows[0]):
                message = f"this row has {len(words)} cells, but the first has {len(rows[0])}"
                raise findings.refusal(number, message)
            rows.append(tuple(_read_cell(word, number, findings) for word in words))
        if not rows:
            raise findings.refusal(None, "the file is empty")
        try:
            return TreasureGame(Chart(rows=tuple(rows), max_ticks=max_ticks), self.name)
        except ValidationError as error:
            raise findings.refusal(None, first_problem(error)[1]) from error


def _read_cell(word: str, line: int, findings: Findings) -> float | None:
    if word in _SCENERY:
        return _SCENERY[word]
    if not _VALUE.fullmatch(word):
        message = f"{quote(word)} is not '.' (water), '#' (floor) or a treasure under a million"
        if "," in word or ";" in word:
            message += "; put spaces between cells, and a point before decimals"
        raise findings.refusal(line, message)
    return float(word)
