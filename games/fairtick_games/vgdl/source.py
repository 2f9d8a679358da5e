"""A VGDL game on disk: NAME.txt, with NAME_lvl0.txt and so on beside it."""

import contextlib
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fairtick_games.findings import Finding, Findings, GameError
from fairtick_games.source import GameSource
from fairtick_games.vgdl.game import VgdlGame
from fairtick_games.vgdl.loader.game_file import GameFile
from fairtick_games.vgdl.loader.outline import read_lines
from fairtick_games.vgdl.tables import build_world

_LEVEL_STEM = re.compile(r"(.+)_lvl(0|[1-9][0-9]{0,5})")


@dataclass(frozen=True)
class VgdlSource(GameSource):
    @staticmethod
    def recognises(path: Path) -> bool:
        return path.suffix.lower() == ".txt" and not _LEVEL_STEM.fullmatch(path.stem)

    @classmethod
    def levels_among(cls, files: Iterable[Path]) -> dict[Path, tuple[int, ...]]:
        games, levels = [], defaultdict(list)
        for path in files:
            if match := _LEVEL_STEM.fullmatch(path.stem):
                levels[path.parent, match[1] + path.suffix].append(int(match[2]))
            elif cls.recognises(path):
                games.append(path)
        return {path: tuple(sorted(levels[path.parent, path.name])) for path in games}

    def files(self, level: int) -> tuple[Path, Path]:
        return self.path, self.path.with_stem(f"{self.path.stem}_lvl{level}")

    def text(self) -> str:
        """Its rules as they are written."""
        return "\n".join(read_lines(self.path, Findings(str(self.path), [])))

    def summary(self) -> str:
        """The comment that opens the file, without a title before a colon."""
        opening = itertools.takewhile(lambda line: line.startswith("#"), self.text().split("\n"))
        comment = " ".join(line.strip("# \t") for line in opening)
        return re.sub(rf"(?i)^{re.escape(self.path.stem)}: ", "", comment)

    def _load(self, level: int, max_ticks: int | None) -> VgdlGame:
        game_file = GameFile(self.path, [])
        level_path = self.files(level)[1]
        if not level_path.exists():
            raise game_file.findings.refusal(None, self._missing(level))
        definition = game_file.define(level_path, max_ticks)
        try:
            return VgdlGame(definition, self.name, level, game_file.legend(definition))
        except GameError as error:
            raise game_file.findings.refusal(None, str(error)) from error

    def _missing(self, level: int) -> str:
        others = ", ".join(map(str, self.levels)) or "none"
        return f"level {level} needs {self.files(level)[1].name} beside it (levels found: {others})"

    def check(self) -> list[Finding]:
        found: list[Finding] = []
        with contextlib.suppress(GameError):
            game_file = GameFile(self.path, found)
            if not self.levels:
                game_file.findings.error(None, self._missing(0))
            for level in self.levels:
                found += self._check_level(game_file, level)
        return _merged(found)

    def _check_level(self, game_file: GameFile, level: int) -> list[Finding]:
        game_file.findings.found = found = list[Finding]()
        try:
            build_world(game_file.define(self.files(level)[1]))
        except GameError as error:
            if not error.findings:
                game_file.findings.error(None, str(error))
        return found


def _merged(found: list[Finding]) -> list[Finding]:
    """Each finding once, in file order. A fault that one level reaches is an error for all."""
    by_place: dict[tuple[str, int, str], Finding] = {}
    for finding in found:
        place = (finding.file, finding.line or 0, finding.message)
        if finding.severity == "error" or place not in by_place:
            by_place[place] = finding
    return [by_place[place] for place in sorted(by_place)]
