"""Errors whose message is written for the person who can fix them."""

import difflib
from collections.abc import Iterable


class FairtickError(Exception):
    """The base of every error that is shown without a traceback."""


class AgentError(FairtickError):
    """An agent cannot be found or made."""


class ServerError(FairtickError):
    """A server cannot be reached, or refused a request; `code` is then its name for the cause."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that `name` is not one of `valid`, and which of them is nearest."""
    folded = {each.casefold(): each for each in valid}
    nearest = difflib.get_close_matches(name[:200].casefold(), folded, n=1, cutoff=0)
    advice = f" The nearest is {folded[nearest[0]]!r}." if nearest else " There are none."
    return f"unknown {kind} {name!r}.{advice}"
