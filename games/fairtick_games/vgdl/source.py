"""A VGDL game on disk: NAME.txt, with NAME_lvl0.txt and so on beside it."""

import contextlib
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fairtick_games.findings import Finding, Findings, GameError
from fairtick_games.source import GameSource
from fairtick_games.text import read_lines
from fairtick_games.vgdl.game import VgdlGame
from fairtick_games.vgdl.loader.game_file import GameFile
from fairtick_games.vgdl.loader.outline import ROOTS
from fairtick_games.vgdl.tables import build_world

# Windows hides a suffix, so people type it a second time.
_LEVEL_NAME = re.compile(r"(.+)_lvl([0-9]{1,6})(\.txt)+", re.IGNORECASE)
_ROOT_LINE = re.compile(rf"^[ \t]*({'|'.join(ROOTS)})\b", re.MULTILINE)


@dataclass(frozen=True)
class VgdlSource(GameSource):
    @staticmethod
    def recognises(path: Path) -> bool:
        return path.suffix.lower() == ".txt" and not _LEVEL_NAME.fullmatch(path.name)

    @classmethod
    def levels_among(cls, files: Iterable[Path]) -> dict[Path, tuple[int, ...]]:
        return {path: tuple(sorted(levels)) for path, levels in _level_files(files).items()}

    def files(self, level: int) -> tuple[Path, Path]:
        usual = _usual_level_file(self.path, level)
        if level not in self.levels or usual.exists():
            return self.path, usual
        beside = _level_files([self.path, *self.path.parent.iterdir()])
        return self.path, beside[self.path].get(level, usual)

    def looks_like_a_game(self) -> bool:
        try:
            return bool(self.levels or _ROOT_LINE.search(self.text()))
        except GameError:
            return False

    def text(self) -> str:
        """Its rules as they are written."""
        return "\n".join(read_lines(self.path, Findings(str(self.path), [])))

    def summary(self) -> str:
        """The comment that opens the file, without a title before a colon."""
        opening = itertools.takewhile(lambda line: line.startswith("#"), self.text().split("\n"))
        comment = " ".join(line.strip("# \t") for line in opening)
        return re.sub(rf"(?i)^{re.escape(self.path.stem)}: ", "", comment)

    def _load(self, level: int, max_ticks: int | None, found: list[Finding]) -> VgdlGame:
        game_file = GameFile(self.path, found)
        level_path = self.files(level)[1]
        if not os.access(level_path, os.F_OK):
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


def _usual_level_file(game: Path, level: int) -> Path:
    return game.with_stem(f"{game.stem}_lvl{level}")


def _level_files(files: Iterable[Path]) -> dict[Path, dict[int, Path]]:
    """Each game's levels by number. Letter case and leading zeros count only to settle a tie."""
    files = sorted(files)
    levels: dict[Path, dict[int, Path]] = {
        path: {} for path in files if VgdlSource.recognises(path)
    }
    namesakes = defaultdict(list)
    for game in levels:
        namesakes[game.parent, game.stem.casefold()].append(game)
    for path in files:
        if match := _LEVEL_NAME.fullmatch(path.name):
            stem, level = match[1], int(match[2])
            games = namesakes[path.parent, stem.casefold()]
            for game in [each for each in games if each.stem == stem] or games:
                if level not in levels[game] or path == _usual_level_file(game, level):
                    levels[game][level] = path
    return levels


def _merged(found: list[Finding]) -> list[Finding]:
    """Each finding once, in file order. A fault that one level reaches is an error for all."""
    by_place: dict[tuple[str, int, str], Finding] = {}
    for finding in found:
        place = (finding.file, finding.line or 0, finding.message)
        if finding.severity == "error" or place not in by_place:
            by_place[place] = finding
    return [by_place[place] for place in sorted(by_place)]
