"""Reads the text files that games are written in."""

import gzip
import re
import zlib
from pathlib import Path

from fairtick_games.findings import Findings

MAX_CHARACTERS = 1 << 20
UNDECODED = "\ufffd"
"""Stands for bytes that are not UTF-8. They do no harm in a comment."""
_UNWRITABLE = re.compile("[\ud800-\udfff]")  # how Python holds such bytes in a path


def read_lines(
    path: Path, findings: Findings, limit: int = MAX_CHARACTERS, *, packed: bool = False
) -> list[str]:
    """A `packed` file is in gzip, and `limit` counts the characters that it unpacks to."""
    opener = gzip.open if packed else open
    if _UNWRITABLE.search(path.name):  # it goes into keys, tables and replays
        raise findings.refusal(None, "the file's name is not UTF-8; rename it")
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            raise findings.refusal(None, "there is no such file")
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            text = file.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise findings.refusal(None, f"the file cannot be read: {cause}") from error
    if "\0" in text:
        raise findings.refusal(None, "this is not UTF-8 text; save the file as UTF-8")
    if len(text) > limit:
        raise findings.refusal(None, f"the file is over the limit of {limit:,} characters")
    return text.removesuffix("\n").split("\n")
