"""Writing tables as Markdown and CSV, so that people's names stay text in each."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from fairtick_server.reports.tables import Table

_MARKDOWN = str.maketrans({character: f"\\{character}" for character in "\\`*_[]<>|&~$#"})

# In much of Europe a cell also starts after a semicolon. There, a plain number is left alone.
_FORMULA = re.compile(r"(^|;(?!\s*-[\d.]+(?:e[+-]\d+)?(?:;|$)))(?=\s*[=+@-])")


def markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return text.translate(_MARKDOWN)

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---" if each in table.text_columns else "---:" for each in range(len(table.headers))]
    lines = [f"## {escape(table.title)}", "", line(map(escape, table.headers)), line(rule)]
    lines += [line(map(escape, row)) for row in table.rows]
    return "\n".join([*lines, "", escape(table.note)]).rstrip() + "\n"


def write_csv(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_rows(records, header=True))


def csv_text(records: Iterable[Mapping[str, Any]], *, header: bool = True) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(_rows(records, header))
    return text.getvalue()


def _rows(records: Iterable[Mapping[str, Any]], header: bool) -> Iterator[Iterable[Any]]:
    """One for each record, unrounded. Nested values get columns of their own."""
    for index, cells in enumerate(map(_cells, records)):
        if header and index == 0:
            yield cells.keys()
        yield [_inert(value) if isinstance(value, str) else value for value in cells.values()]


def _cells(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, value in record.items():
        if name.endswith("_interval"):
            stem = name.removesuffix("interval")
            cells[f"{stem}low"], cells[f"{stem}high"] = value or (None, None)
        elif isinstance(value, dict):
            cells |= _cells(value, f"{name}_")
        elif isinstance(value, list):
            cells[name] = value[0] if len(value) == 1 else "; ".join(map(str, value))
        else:
            cells[prefix + name] = value
    return cells


@lru_cache(maxsize=4096)  # the same names fill a million rows
def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return _FORMULA.sub(r"\1'", text)
