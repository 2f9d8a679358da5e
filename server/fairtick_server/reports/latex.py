"""Setting tables in LaTeX, so that people's names stay text and the result compiles."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from fairtick_server.reports.tables import Table

# Researchers name agents after their parameters, and pdfLaTeX has these only in mathematics.
_SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_CAPITAL_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"


def _greek(case: str, names: str) -> dict[str, str]:
    spelt = names.upper().replace("LAMBDA", "LAMDA").split()  # as Unicode has it
    letters = (unicodedata.lookup(f"GREEK {case} LETTER {name}") for name in spelt)
    return {letter: f"$\\{name}$" for letter, name in zip(letters, names.split(), strict=True)}


_ESCAPES = str.maketrans(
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
    | _greek("SMALL", _SMALL_GREEK)
    | _greek("CAPITAL", _CAPITAL_GREEK)
)
_RANGE, _MINUS = re.compile(r"(?<=\d)-(?=\d)"), re.compile(r"(?<![^ (])-(?=\d)")

_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper, landscape, margin=15mm]{geometry}
\usepackage{booktabs, graphicx, iftex}
\setlength{\parindent}{0pt}
\newcommand{\fitted}[1]{%
  \par\medskip\resizebox{\ifdim\width>\linewidth 0.99\linewidth\else\width\fi}{!}{#1}\par}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  % A character that pdfLaTeX lacks is shown by its number.
  \newcommand{\standin}[2]{%
    \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{{[U+#2]}}\fi}"""
_ROWS_ON_A_PAGE = 40
_PLOT_SIZE = r"width=0.99\linewidth, height=0.85\textheight, keepaspectratio"


def tabular(table: Table) -> str:
    """For the booktabs package, to `\\input` inside a table of one's own."""
    are_text = [column in table.text_columns for column in range(len(table.headers))]

    def cells(row: list[str]) -> Iterator[str]:
        for cell, is_text in zip(row, are_text, strict=True):
            yield _text(cell) if is_text else _figures(cell)

    alignments = "".join("l" if is_text else "r" for is_text in are_text)
    lines = [rf"\begin{{tabular}}{{{alignments}}}", r"\toprule", _row(map(_text, table.headers))]
    lines += [r"\midrule", *(_row(cells(row)) for row in table.rows), r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def document(tables: Iterable[Table], plots: Mapping[str, str]) -> str:
    """One that compiles by itself, in one pass. `plots` has a caption for each file."""
    lines = [line for table in tables for line in _section(table)]
    for file, caption in plots.items():
        lines += [r"\clearpage", _heading(caption), rf"\includegraphics[{_PLOT_SIZE}]{{{file}}}"]
    body = "\n".join([r"\begin{document}", r"\footnotesize", *lines, r"\end{document}", ""])
    unusual = sorted(each for each in set(body) if not each.isascii())
    stand_ins = (rf"  \standin{{{each}}}{{{ord(each):04X}}}" for each in unusual)
    return "\n".join([_PREAMBLE, *stand_ins, r"\fi", body])


def _section(table: Table) -> Iterator[str]:
    """In parts that each fit on a page, since `longtable` cannot shrink one that is too wide."""
    yield _heading(table.title)
    yield from (rf"{_text(line)}\par\nopagebreak" for line in table.note.splitlines())
    for first in range(0, len(table.rows), _ROWS_ON_A_PAGE):
        part = replace(table, rows=table.rows[first : first + _ROWS_ON_A_PAGE])
        yield rf"\fitted{{{tabular(part).rstrip()}}}"


def _heading(text: str) -> str:
    return rf"\subsection*{{{_text(text)}}}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _text(text: str) -> str:
    return text.translate(_ESCAPES).replace("--", "-{}-")


def _figures(text: str) -> str:
    return _MINUS.sub("$-$", _RANGE.sub("--", _text(text)))
