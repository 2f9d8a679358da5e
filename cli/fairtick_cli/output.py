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
_MOST_ROWS_FOLDED = 1000  # Rich takes half a second for so many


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
    cells = [["" if cell is None else plain(cell) for cell in row] for row in rows]
    are_text = [index in text_columns for index in range(len(headers))]
    if sys.stdout.isatty() and len(cells) <= _MOST_ROWS_FOLDED:
        _show_folded(headers, cells, are_text)
    else:
        _show_in_lines(headers, cells, are_text)


def _show_folded(headers: Sequence[str], rows: list[list[str]], are_text: list[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header, is_text in zip(headers, are_text, strict=True):
        table.add_column(header, justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def _show_in_lines(headers: Sequence[str], rows: list[list[str]], are_text: list[bool]) -> None:
    """A line for each row, however wide, as a pipe wants."""
    from rich.cells import cell_len

    lines = [[cell.replace("\n", " ") for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(cell: str, width: int, is_text: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if is_text else gap + cell

    head, *body = ("  ".join(map(padded, line, widths, are_text)).rstrip() for line in lines)
    show("\n".join([head, "-" * (sum(widths) + 2 * len(widths) - 2), *body]))
