"""Results go to standard output; progress and messages go to standard error."""

import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fairtick.results import Estimate
    from fairtick_server.reports.tables import Table

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNBOUNDED_WIDTH = 10_000


def plain(text: object) -> str:
    """Names and logs come from other people, and must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", str(text))


def say(message: object) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def show(result: object) -> None:
    print(plain(result), flush=True)


def show_json(result: object) -> None:
    from pydantic_core import to_json

    sys.stdout.buffer.write(to_json(result, indent=2) + b"\n")  # UTF-8 whatever the locale
    sys.stdout.flush()


def local_time(instant: datetime | None) -> str:
    return f"{instant.astimezone():%Y-%m-%d %H:%M %Z}" if instant else ""


def show_estimate(estimate: "Estimate", as_json: bool) -> None:
    if as_json:
        return show_json(estimate)
    return show(estimate.describe())


def show_table(table: "Table") -> None:
    show(table.title)
    show_rows(table.headers, table.rows, table.text_columns)
    if table.note:
        show(table.note)


def show_rows(
    headers: Sequence[str], rows: Iterable[Sequence[object]], text_columns: Iterable[int]
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        table.add_column(
            header, justify="left" if index in text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text("" if cell is None else plain(cell)) for cell in row))
    # In a pipe, a row stays on one line.
    Console(width=None if sys.stdout.isatty() else _UNBOUNDED_WIDTH).print(table)
