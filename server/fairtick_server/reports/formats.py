"""Writing tables as Markdown, LaTeX and CSV, so that people's names stay text in each."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from fairtick_server.reports.tables import Table

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # In braces, because `\\` at the end of the row before would take them as its options.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)

# In much of Europe a cell also starts after a semicolon. There, a plain number is left alone.
_FORMULA = re.compile(r"(^|;(?!\s*-[\d.]+(?:e[+-]\d+)?(?:;|$)))(?=\s*[=+@-])")


def markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", text)

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---" if each in table.text_columns else "---:" for each in range(len(table.headers))]
    lines = [f"## {escape(table.title)}", "", line(map(escape, table.headers)), line(rule)]
    lines += [line(map(escape, row)) for row in table.rows]
    return "\n".join([*lines, "", escape(table.note)]).rstrip() + "\n"


def latex(table: Table) -> str:
    """A `tabular` for the booktabs package, to `\\input` inside a table of one's own."""

    def line(cells: Iterable[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    columns = ("l" if each in table.text_columns else "r" for each in range(len(table.headers)))
    lines = [rf"\begin{{tabular}}{{{''.join(columns)}}}", r"\toprule", line(table.headers)]
    lines += [r"\midrule", *map(line, table.rows), r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def write_csv(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    path.write_text(csv_text(records), encoding="utf-8", newline="")


def csv_text(records: Iterable[Mapping[str, Any]], *, header: bool = True) -> str:
    """One row for each record, unrounded. Nested values get columns of their own."""
    text = io.StringIO()
    writer = csv.writer(text)
    for index, record in enumerate(records):
        names, values = zip(*_cells(record), strict=True)
        if header and index == 0:
            writer.writerow(names)
        writer.writerow(map(_inert, values))
    return text.getvalue()


def _cells(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if name.endswith("_interval"):
            stem = name.removesuffix("interval")
            yield from zip((f"{stem}low", f"{stem}high"), value or (None, None), strict=True)
        elif isinstance(value, dict):
            yield from _cells(value, f"{name}_")
        elif isinstance(value, list):
            yield name, value[0] if len(value) == 1 else "; ".join(map(str, value))
        else:
            yield prefix + name, value


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value
