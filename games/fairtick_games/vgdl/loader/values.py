"""Reads parameter values as GVGAI does: one of the wrong kind is ignored."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from fairtick_games.findings import Findings, quote
from fairtick_games.vgdl.definition import Data
from fairtick_games.vgdl.looks import COLORS

Reader = Callable[[str], Any]
"""Turns a value's text into the value, or raises ValueError with what was expected."""

AnyData = TypeVar("AnyData", bound=Data)

_WHOLE = re.compile(r"[+-]?[0-9]{1,10}")
_REAL = re.compile(r"([+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?)[dDfF]?")
_DIRECTIONS = {
    "UP": (0, -1),
    "DOWN": (0, 1),
    "LEFT": (-1, 0),
    "RIGHT": (1, 0),
    "NONE": (0, 0),
    "NIL": (-1, -1),
}
_MAX_NUMBER_LENGTH = 100


def whole(text: str) -> int:
    if not _WHOLE.fullmatch(text):
        raise ValueError("a whole number")
    return int(text)


def _match_real(text: str) -> re.Match[str] | None:
    return _REAL.fullmatch(text) if len(text) <= _MAX_NUMBER_LENGTH else None


def real(text: str) -> float:
    match = _match_real(text)
    if not match:
        raise ValueError("a number, with a point for decimals")
    return float(match[1])


def truth(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError("True or False")
    return text.lower() == "true"


def direction(text: str) -> tuple[int, int]:
    found = _DIRECTIONS.get(text) or (text.startswith("D") and _DIRECTIONS.get(text[1:]))
    if not found:
        raise ValueError("UP, DOWN, LEFT or RIGHT")
    return found


def physics(text: str) -> str:
    if text not in ("GRID", "CONT"):
        raise ValueError("GRID or CONT")
    return text


def type_name(text: str) -> str:
    constant = text in (*COLORS, "GRID", "CONT") or text.removeprefix("D") in _DIRECTIONS
    if constant or text in _DIRECTIONS or _match_real(text) or text.lower() in ("true", "false"):
        raise ValueError("a name that GVGAI does not take for a number or constant")
    return text


def counter_changes(text: str) -> tuple[int, ...]:
    if "," not in text:
        raise ValueError("a list with a comma, such as 1,0")
    return tuple(whole(part) for part in text.rstrip(",").split(","))


class Entries:
    """A list with an entry per player, in which a bad entry counts as `fallback`."""

    def __init__(self, reader: Reader, fallback: object) -> None:
        self.reader, self.fallback = reader, fallback


_BY_TYPE: dict[object, Reader] = {int: whole, float: real, bool: truth}
_BY_FIELD: dict[str, Reader | Entries] = {
    **dict.fromkeys(("facing", "spawn_facing"), direction),
    **dict.fromkeys(("hidden", "winners", "_invisible"), Entries(truth, False)),
    **dict.fromkeys(("score", "score_if_killed"), Entries(whole, 0)),
    **dict.fromkeys(("counter", "counter_else"), counter_changes),
    **dict.fromkeys(("_portal", "_npc", "_singleton"), truth),
    **dict.fromkeys(("_use_counter", "_compare"), truth),
    **dict.fromkeys(("_repeat", "_next_execution"), whole),
    **dict.fromkeys(("_", "_color"), str),
    "_physics": physics,
    "_scale": real,
}


class Values:
    """The parameters of one line, by field. Names of types are left as text."""

    def __init__(
        self, model: type[Data], parameters: Mapping[str, str], findings: Findings
    ) -> None:
        self.model, self.parameters, self.findings = model, parameters, findings
        self.fields: dict[str, Any] = {}
        self.origins: dict[str, tuple[str, int]] = {}
        """For each field that was written, its word and line."""

    def read(self, settings: Mapping[str, str], line: int, owner: str) -> None:
        for word, text in settings.items():
            name = self.parameters.get(word)
            if name is None:
                hint = self.findings.hint(word, self.parameters)
                self.findings.warn(line, f"{owner} ignores the parameter {quote(word)}{hint}")
                continue
            try:
                self.fields[name] = self._convert(name, text, word, line)
                self.origins[name] = (word, line)
            except ValueError as expected:
                self.findings.warn(line, f"{word}={quote(text)} is ignored; it must be {expected}")

    def _convert(self, name: str, text: str, word: str, line: int) -> Any:
        declared = self.model.model_fields.get(name)
        reader = _BY_FIELD.get(name) or _BY_TYPE.get(declared and declared.annotation, type_name)
        if not isinstance(reader, Entries):
            return reader(text)
        entries = []
        for part in text.rstrip(",").split(",")[:2]:
            try:
                entries.append(reader.reader(part))
            except ValueError as expected:
                entries.append(reader.fallback)
                message = f"{quote(part)} in {word} counts as {reader.fallback}; write {expected}"
                self.findings.warn(line, message)
        return tuple(entries)

    def build(self, model: type[AnyData], line: int) -> AnyData:
        """Validate the public fields. One out of range is an error, and keeps its default."""
        fields = {name: value for name, value in self.fields.items() if not name.startswith("_")}
        try:
            return model(**fields)
        except ValidationError as error:
            for problem in error.errors():
                name = str(problem["loc"][0])
                word, number = self.origins.get(name, (name, line))
                self.findings.error(number, f"{word} is out of range: {problem['msg'].lower()}")
                fields.pop(name, None)
            return model(**fields)
