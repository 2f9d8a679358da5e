"""The league file's format, and mistakes in it, each with its place."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from fairtick.errors import AgentError, unknown_name
from fairtick.protocol import ClockRules, CountedClock
from fairtick_games import GameError
from fairtick_server.errors import InvalidError
from fairtick_server.playing.spec import (
    JOIN_SECONDS,
    MAX_COUNT,
    MAX_TICKS,
    STALL_SHARE,
    check_weights,
)
from fairtick_server.referee.clock import CLOCKS

MAX_FILE_BYTES = 1_000_000
MAX_ENTRANTS = 2000
MAX_NAME_LENGTH = 100
MAX_LISTED = 1000
_MOST_KEY_PARTS = 1000  # tomllib's time grows with their square
_MISTAKES_SHOWN = 10

Place = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


def check_name(name: str) -> str:
    """Returns it composed, since two spellings of an accent would look like one name."""
    name = unicodedata.normalize("NFC", name)
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
        odd = next((f" {_named(each)} is not one." for each in name if not each.isprintable()), "")
        raise ValueError(f"a name needs 1 to {MAX_NAME_LENGTH} printable characters.{odd}")
    return name


def _named(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def _check_league_name(name: str) -> str:
    # It is a part of addresses and of the report's folder name.
    if "/" in name or "\\" in name or name.startswith("."):
        raise ValueError("a league's name cannot hold a slash, or start with a dot.")
    return check_name(name)


def _read_clock(value: Any) -> ClockRules | CountedClock:
    if isinstance(value, str):
        if value not in CLOCKS:
            raise ValueError(unknown_name("clock", value, CLOCKS))
        return CLOCKS[value]
    if not isinstance(value, dict) or len(value) != 1:
        raise ValueError('write a name like "standard", or { calls = N } or { iterations = N }.')
    [(unit, count)] = value.items()
    units = get_args(CountedClock.model_fields["unit"].annotation)
    if unit not in units:
        raise ValueError(unknown_name("budget", unit, units))
    if type(count) is not int or not 1 <= count <= MAX_COUNT:
        raise ValueError(f"{unit} must be a whole number from 1 to {MAX_COUNT:,}.")
    return CountedClock(unit=unit, count=count)


def _read_seed(value: Any) -> str:
    if type(value) not in (int, str) or value == "" or "\0" in str(value):
        raise ValueError("a seed is a whole number or some text. Leave it out for a secret one.")
    return str(value)


def _read_opponents(value: Any) -> int:
    if value == "all":
        return MAX_ENTRANTS
    # With one each, the field would fall into pairs that nothing compares.
    if type(value) is not int or not 2 <= value <= MAX_ENTRANTS:
        raise ValueError(f'write "all", or a whole number from 2 to {MAX_ENTRANTS:,}.')
    return value


def _read_entry(value: Any) -> Any:
    if not isinstance(value, str | dict):
        raise ValueError('write a string, or a table like { name = "deep", agent = "mcts" }.')
    return {"agent": value} if isinstance(value, str) else value


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Entry(Strict):
    agent: str
    name: str | None = None
    params: dict[str, Any] = {}


LeagueName = Annotated[str, AfterValidator(_check_league_name)]
Entries = list[Annotated[Entry, BeforeValidator(_read_entry)]]


class LeagueFile(Strict):
    name: LeagueName
    agents: Entries = Field(min_length=1, max_length=MAX_ENTRANTS)
    games: list[str] = Field(min_length=1, max_length=MAX_LISTED)
    exclude: list[str] = Field([], max_length=MAX_LISTED)
    levels: list[Annotated[int, Field(ge=0)]] | None = Field(
        None, min_length=1, max_length=MAX_LISTED
    )
    repeats: int = Field(1, ge=1)
    max_ticks: int | None = Field(None, ge=1, le=MAX_TICKS)
    seed: Annotated[str | None, PlainValidator(_read_seed)] = None
    clock: Annotated[ClockRules | CountedClock, PlainValidator(_read_clock)] = CLOCKS["standard"]
    join_seconds: float = Field(JOIN_SECONDS, gt=0, le=3600)
    stall_share: float = Field(STALL_SHARE, ge=0, le=1)
    weights: list[Annotated[list[float], AfterValidator(check_weights)]] = Field(
        [], max_length=MAX_LISTED
    )
    ranking: str | None = None
    opponents: Annotated[int | None, PlainValidator(_read_opponents)] = None

    @model_validator(mode="after")
    def _sort_levels(self) -> Self:
        self.levels = self.levels and sorted(set(self.levels))
        return self


class LeagueSource:
    """A league's or a competition's file. It gathers mistakes, so that one run reports them all."""

    def __init__(self, content: bytes, label: str) -> None:
        if len(content) > MAX_FILE_BYTES:
            raise InvalidError(f"{label}: the file may have {MAX_FILE_BYTES:,} bytes at most.")
        self._label = label
        self._mistakes: list[str] = []
        self._table: Place = ()
        try:
            self._text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InvalidError(f"{label}: not UTF-8 text; save it as UTF-8.") from None
        if any(part.count(".") >= _MOST_KEY_PARTS for part in re.split("[=,\n]", self._text)):
            raise InvalidError(f"{label}: a key may have {_MOST_KEY_PARTS:,} parts at most.")
        try:
            self._data = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            cause = f"{error}{_stray_character(self._text, str(error))}"
            raise InvalidError(f"{label}: not valid TOML: {cause}") from None

    @classmethod
    def read(cls, path: Path) -> Self:
        with path.open("rb") as file:
            return cls(file.read(MAX_FILE_BYTES + 1), str(path))

    def parse(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self._data)
        except ValidationError as error:
            for each in error.errors():
                self.note(each["loc"], _describe(each, model))
            raise self._error() from None

    @contextmanager
    def within(self, *table: str | int) -> Iterator[None]:
        """In the block, places are relative to this table."""
        self._table = table
        try:
            yield
        finally:
            self._table = ()

    @contextmanager
    def checking(self, *place: str | int) -> Iterator[None]:
        """Note the mistake that ends the block, if one does, and carry on."""
        try:
            yield
        except (AgentError, GameError, OSError, ValueError) as error:
            self.note(place, str(error))

    def note(self, place: Place, message: str) -> None:
        place = self._table + place
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)
        self._mistakes.append(f"{self._label}{self._line_of(place)}: {path[1:]}: {message}")
        if len(self._mistakes) == _MISTAKES_SHOWN:
            raise self._error()

    def raise_mistakes(self) -> None:
        if self._mistakes:
            raise self._error()

    def _error(self) -> InvalidError:
        return InvalidError("\n".join(self._mistakes))

    def _line_of(self, place: Place) -> str:
        """`:LINE`, found by searching for the path's parts in turn: tomllib keeps no positions."""
        text = re.sub(r"(?m)^[ \t]*#.*$", "", self._text)
        value: Any = self._data
        patterns = []
        for part in place:
            if isinstance(part, int):
                # Past the earlier items too, since one of them may read the same.
                patterns += [_first_word(item) for item in value[: part + 1]]
                value = value[part]
            elif isinstance(value, dict) and part in value:
                patterns.append(rf"(?<![\w/.-]){re.escape(part)}[\"']?\s*[=\].]")
                value = value[part]
        position = 0
        for pattern in patterns:
            if found := re.compile(pattern).search(text, position):
                position = found.end()
        return f":{text.count(chr(10), 0, position) + 1}" if position else ""


def _stray_character(text: str, message: str) -> str:
    """A word processor's quotes and spaces look like the right ones, so name them."""
    if not (place := re.search(r"line (\d+), column (\d+)", message)):
        return ""
    character = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
    return "" if character.isascii() else f". There is a {_named(character)}."


def _first_word(item: Any) -> str:
    if isinstance(item, dict):
        return rf"\b{re.escape(next(iter(item), ''))}\s*="
    return rf"[\"']{re.escape(item)}[\"']" if isinstance(item, str) else re.escape(str(item))


def _describe(error: ErrorDetails, model: Any) -> str:
    if error["type"] == "extra_forbidden":
        *table, key = error["loc"]
        for part in filter(lambda part: isinstance(part, str), table):
            model = model.model_fields[part].annotation
            while get_args(model):  # down through lists and annotations
                model = get_args(model)[0]
        return unknown_name("key", str(key), model.model_fields)
    if error["type"] == "missing":
        return "this key is required."
    if error["type"] == "too_long":
        return f"it may list {error['ctx']['max_length']:,} at most."
    return error["msg"].removeprefix("Value error, ").rstrip(".") + "."
