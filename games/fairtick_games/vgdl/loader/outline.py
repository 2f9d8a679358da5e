"""A game file as a tree of lines, nested by indentation."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from fairtick_games.findings import Findings, quote
from fairtick_games.shapes import MAX_NAME_LENGTH
from fairtick_games.text import UNDECODED, read_lines

MAX_LINES = 5000
MAX_LINE_WORDS = 300
MAX_NESTING = 32
ROOTS = ("BasicGame", "GameSpace")
SECTIONS = ("SpriteSet", "InteractionSet", "LevelMapping", "TerminationSet")


@dataclass
class Line:
    number: int
    margin: str
    words: list[str]
    children: list["Line"] = field(default_factory=list)

    @property
    def bare_words(self) -> list[str]:
        return [word for word in self.words if "=" not in word]


def significant_lines(texts: list[str], findings: Findings, first: int = 1) -> list[Line]:
    """The lines that are not blank, the first of `texts` having the number `first`."""
    lines = []
    for number, content in enumerate(texts, first):
        if words := content.split():
            if len(words) > MAX_LINE_WORDS:
                raise findings.refusal(number, f"a line has at most {MAX_LINE_WORDS} words")
            if max(map(len, words)) > MAX_NAME_LENGTH:
                raise findings.refusal(number, f"a word has at most {MAX_NAME_LENGTH:,} characters")
            if UNDECODED in content:
                message = "letters here that are not UTF-8 all read alike; save the file as UTF-8"
                findings.warn(number, message)
            lines.append(Line(number, content[: len(content) - len(content.lstrip())], words))
    if len(lines) > MAX_LINES:
        raise findings.refusal(None, f"the file is over the limit of {MAX_LINES:,} lines")
    return lines


def read_outline(path: Path, findings: Findings) -> Line:
    """The root line, whose children are the sections."""
    texts = [text.partition("#")[0] for text in read_lines(path, findings)]
    lines = significant_lines(texts, findings)
    if not lines or lines[0].words[0] not in ROOTS:
        found = f"not {quote(lines[0].words[0])}" if lines else "but this one is empty"
        number = lines[0].number if lines else None
        raise findings.refusal(number, f"a game file starts with BasicGame, {found}")
    root, *rest = lines
    ancestors = [root]
    for line in rest:
        if len(line.margin) <= len(root.margin):
            findings.error(line.number, "GVGAI drops this line; indent it deeper than BasicGame")
            continue
        while len(ancestors[-1].margin) >= len(line.margin):
            ancestors.pop()
        if len(ancestors) > MAX_NESTING:
            raise findings.refusal(line.number, f"lines nest at most {MAX_NESTING} deep")
        _check_margin(line, ancestors[-1], findings)
        ancestors[-1].children.append(line)
        ancestors.append(line)
    if {character for line in rest for character in line.margin} == {"\t"}:
        findings.warn(rest[0].number, "a tab counts as one space; never mix the two in this file")
    for section in root.children:
        _check_section(section, findings)
    return root


def _check_margin(line: Line, parent: Line, findings: Findings) -> None:
    sibling = parent.children[0] if parent.children else None
    if {"\t", " "} <= {*line.margin, *parent.margin, *(sibling.margin if sibling else "")}:
        findings.warn(
            line.number,
            f"a tab counts as one space, which puts this line under line {parent.number}; "
            "indent with spaces only",
        )
    elif sibling and len(sibling.margin) != len(line.margin):
        findings.warn(
            line.number,
            f"this line is read as a sibling of line {sibling.number}, but is not in line with it",
        )


def _check_section(section: Line, findings: Findings) -> None:
    heading = section.words[0]
    if heading not in SECTIONS:
        hint = findings.hint(heading, SECTIONS, "if it belongs to a section, indent it deeper")
        findings.error(section.number, f"GVGAI drops the unknown section {quote(heading)}{hint}")
    elif heading != "SpriteSet":
        for line in section.children:
            for lost in line.children:
                findings.error(
                    lost.number,
                    f"GVGAI drops this line, as it is indented deeper than line {line.number}; "
                    "line the two up (a tab counts as one space)",
                )


def read_settings(line: Line, findings: Findings) -> dict[str, str]:
    """The line's `name=value` words. Of a repeated name, the last counts."""
    settings = {}
    for word in line.words:
        name, equals, value = word.partition("=")
        if equals and not (name and value):
            joined = re.sub(r"\s*=\s*", "=", " ".join(line.words))
            fix = f"write {quote(joined.partition('> ')[2] or joined)}"
            if joined.endswith("="):
                fix = "give the parameter a value"
            message = f"GVGAI drops a line with a space or nothing beside '='; {fix}"
            findings.error(line.number, message)
            break
        if equals:
            settings[name] = value.partition("=")[0]
    return settings
