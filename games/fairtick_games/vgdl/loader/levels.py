"""Reads level mappings, and level files in the plain and the generated form."""

from dataclasses import dataclass
from pathlib import Path

from fairtick_games.findings import Findings, quote
from fairtick_games.text import read_lines
from fairtick_games.vgdl.definition import MAX_SIDE
from fairtick_games.vgdl.engine.layout import MAX_CELLS, SPRITE_CAP
from fairtick_games.vgdl.loader.outline import Line, significant_lines
from fairtick_games.vgdl.loader.sprite_set import AVATAR, WALL, Fault, SpriteSet

_MAX_CHARACTERS_NAMED = 8


@dataclass(frozen=True)
class Symbol:
    """What one character of a level stands for."""

    types: tuple[int, ...]
    fault: Fault | None = None


@dataclass(frozen=True)
class Level:
    columns: int
    rows: int
    sprites: list[tuple[int, int]]
    own_mapping: bool


class Mapping:
    def __init__(self, lines: list[Line], sprites: SpriteSet, findings: Findings) -> None:
        self.findings = findings
        self.symbols: dict[str, Symbol] = {}
        for line in lines:
            key, *rest = line.words
            if len(key) > 1:
                findings.warn(line.number, f"only the first character of {quote(key)} is mapped")
            if key[0] in self.symbols:
                findings.warn(line.number, f"this replaces the earlier meaning of {key[0]!r}")
            self.symbols[key[0]] = _read_symbol(key[0], rest, line.number, sprites)

    def add_built_in_symbols(self) -> None:
        self.symbols = {"w": Symbol((WALL,)), "A": Symbol((AVATAR,)), **self.symbols}

    def report_faults(self, used: set[str]) -> None:
        for key, symbol in self.symbols.items():
            if symbol.fault:
                report = self.findings.error if key in used else self.findings.warn
                report(symbol.fault.line, symbol.fault.message)


def _read_symbol(key: str, words: list[str], line: int, sprites: SpriteSet) -> Symbol:
    names = words[1:]
    if words and words[0].lstrip(">") in sprites.indexes:
        fix = f"write '{key} > {words[0].lstrip('>')}'"
        return Symbol((), Fault(line, f"GVGAI skips the second word of a mapping; {fix}"))
    for name in names:
        if name not in sprites.indexes:
            return Symbol((), Fault(line, sprites.unknown(name)))
    return Symbol(tuple(sprites.indexes[name] for name in names))


def read_level(path: Path, mapping: Mapping, sprites: SpriteSet, findings: Findings) -> Level:
    rows = read_lines(path, findings)
    # GVGAI cannot play a level that opens with an empty line, so no meaning is lost here.
    start = next((index for index, row in enumerate(rows) if row), 0)
    own_mapping = rows[start].strip() == "LevelMapping"
    if own_mapping:
        headings = [row.strip() for row in rows]
        if "LevelDescription" not in headings:
            message = "after its LevelMapping a level needs a LevelDescription"
            raise findings.refusal(start + 1, message)
        end = headings.index("LevelDescription")
        lines = significant_lines(rows[start + 1 : end], findings, first=start + 2)
        mapping, start = Mapping(lines, sprites, findings), end + 1
        while not rows[-1]:
            rows.pop()
    rows, first_line = rows[start:], start + 1

    columns = _measure(rows, first_line, findings)
    rows = [row[:columns] for row in rows]
    _report_unmapped(rows, first_line, mapping, findings)
    mapping.report_faults(set("".join(rows)))
    placed: list[tuple[int, int]] = []
    for number, row in enumerate(rows):
        for cell, character in enumerate(row, number * columns):
            if symbol := mapping.symbols.get(character):
                placed.extend((sprite_type, cell) for sprite_type in symbol.types)
            if len(placed) > SPRITE_CAP:
                message = f"a level has at most {SPRITE_CAP:,} sprites, floors included"
                raise findings.refusal(first_line + number, message)
    return Level(columns, len(rows), placed, own_mapping)


def _measure(rows: list[str], first_line: int, findings: Findings) -> int:
    """The width, which is that of the first row."""
    columns = len(rows[0]) if rows else 0
    if not columns:
        raise findings.refusal(first_line, "the first row sets the level's width, but it is empty")
    if max(columns, len(rows)) > MAX_SIDE or columns * len(rows) > MAX_CELLS:
        message = f"a level has at most {MAX_SIDE:,} cells a side and {MAX_CELLS:,} in all"
        raise findings.refusal(None, f"{message}; this one is {columns:,} by {len(rows):,}")
    last_line = first_line + len(rows) - 1
    if not any(row[columns - 1 : columns].strip() for row in rows):
        findings.warn(first_line, "spaces at the end of the first row widen the level")
    if not any(row[:1].strip() for row in rows):
        findings.warn(first_line, "every row is indented, which widens the level")
    for number, row in enumerate(rows, first_line):
        if row[columns:].strip():
            findings.warn(number, f"this row is cut to the first row's {columns} characters")
        elif not row or (row.isspace() and number == last_line):
            findings.warn(number, "this empty line counts as a row, which can change speeds")
        elif len(row) < columns:
            findings.warn(number, f"this row is padded with empty cells to the first's {columns}")
    return columns


def _report_unmapped(
    rows: list[str], first_line: int, mapping: Mapping, findings: Findings
) -> None:
    unmapped = set("".join(rows)) - {" ", *mapping.symbols}
    if unmapped:
        line = next(number for number, row in enumerate(rows, first_line) if unmapped & set(row))
        named = ", ".join(map(repr, sorted(unmapped)[:_MAX_CHARACTERS_NAMED]))
        findings.warn(line, f"unmapped characters are empty cells: {named}")
