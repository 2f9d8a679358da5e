"""What is wrong with a game's files, and how that is reported."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pydantic import ValidationError

_MAX_ERRORS_SHOWN = 10
_MAX_QUOTED = 60
_MAX_HINTS = 100
_MAX_PROBLEMS_LISTED = 10_000


@dataclass(frozen=True)
class Finding:
    """An error stops a game from loading. A warning marks a trap in a game that plays."""

    severity: Literal["error", "warning"]
    file: str
    line: int | None
    message: str

    def __post_init__(self) -> None:
        # A path may hold bytes that are not UTF-8, which neither JSON nor a page can show.
        for field in ("file", "message"):
            object.__setattr__(self, field, getattr(self, field).encode(errors="replace").decode())

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.severity}: {self.message}"


class GameError(ValueError):
    """A game cannot be found or loaded. `findings` has the errors in its files, if any."""

    def __init__(self, message: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)


class Findings:
    """Collects the findings about one file into a list that several files may share."""

    def __init__(self, file: str, found: list[Finding]) -> None:
        self.file, self.found = file, found
        self._hints_left = _MAX_HINTS

    def hint(self, word: str, known: Iterable[str], otherwise: str = "") -> str:
        """`suggestion`, for the first mistakes only, as a file may hold a great many."""
        self._hints_left -= 1
        return suggestion(word, known if self._hints_left >= 0 else (), otherwise)

    def error(self, line: int | None, message: str) -> None:
        self.found.append(Finding("error", self.file, line, message))

    def warn(self, line: int | None, message: str) -> None:
        self.found.append(Finding("warning", self.file, line, message))

    def refusal(self, line: int | None, message: str) -> GameError:
        """Record an error after which nothing more can be read, and return what to raise."""
        self.error(line, message)
        return self._as_error()

    def raise_errors(self) -> None:
        if any(finding.severity == "error" for finding in self.found):
            raise self._as_error()

    def _as_error(self) -> GameError:
        errors = [finding for finding in dict.fromkeys(self.found) if finding.severity == "error"]
        lines = [str(error) for error in errors[:_MAX_ERRORS_SHOWN]]
        if len(errors) > len(lines):
            lines.append(f"and {len(errors) - len(lines)} more errors")
        return GameError("\n".join(lines), errors)


def quote(word: str) -> str:
    """A user's word for a message: short, and with no control characters."""
    half = _MAX_QUOTED // 2
    return repr(word if len(word) <= _MAX_QUOTED else f"{word[:half]}...{word[-half:]}")


def first_problem(error: ValidationError) -> tuple[str, str]:
    """Where data first departs from its model, which is empty for the whole, and how."""
    # Pydantic gives all of them or none, at a kilobyte each.
    if error.error_count() > _MAX_PROBLEMS_LISTED:
        return "", f"{error.error_count():,} of its values are wrong"
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return quote(place)[1:-1], first["msg"].removeprefix("Value error, ")


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """The end of a message about an unknown word."""
    by_lower_case = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:_MAX_QUOTED].lower(), by_lower_case, n=1)
    if close:
        return f"; did you mean {quote(by_lower_case[close[0]])}?"
    return otherwise and f"; {otherwise}"
