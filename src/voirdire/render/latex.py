"""A table as LaTeX that fits the text's width, and needs no package but booktabs and amssymb."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import batched

from anyascii import anyascii

from voirdire.render.charts.lettering import SIZE, width_of

_COLUMNS, _LINES = 5, 40
"""A larger table goes on in further floats."""
_NARROWEST_NAMES, _NARROWEST_TEXT = 7, 38
"""In ems of the table's type. The second is a little under the width of LaTeX's `article`."""

_SYMBOLS = {"Ψ": r"\Psi", "▲": r"\blacktriangle", "▼": r"\blacktriangledown", "●": r"\bullet"}
_BREAK = "\0"
_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    # After a row's end, LaTeX would read these two as its options.
    | {char: f"{{{char}}}" for char in "[*"}
    | {char: f"${command}$" for char, command in _SYMBOLS.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        _BREAK: r"\allowbreak{}",
    }
)
_UNKNOWN_TO_PDFLATEX = re.compile(f"[^ -~À-ÏÑ-Ýß-ïñ-ý{''.join(_SYMBOLS)}]")
_LONG_RUN = re.compile(r"[^ _/:@-]{14,}")


def latex(caption: str, rows: Sequence[Sequence[str]]) -> str:
    """The first row holds the headings. The first column holds names, and the rest figures."""
    headings, *body = rows
    longest = max((_ems(_known(row[0])) for row in body), default=0)
    lines_a_row = max(2, math.ceil(longest / _NARROWEST_NAMES))
    parts = [
        [[row[0], *(row[each] for each in columns)] for row in (headings, *some)]
        for columns in batched(range(1, len(headings)), _COLUMNS, strict=False)
        for some in batched(body, max(1, _LINES // lines_a_row), strict=False)
    ]
    return "".join(
        "\n".join(_float(caption + " (continued)" * bool(number), part))
        for number, part in enumerate(parts)
    )


def _float(caption: str, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    names, *columns = zip(*rows, strict=True)
    figures = sum(1 + max(map(_stacked_ems, column)) for column in columns)
    roomy = figures + max(_ems(_known(name)) for name in names) < _NARROWEST_TEXT
    first = "l" if roomy else rf"p{{\dimexpr\linewidth-{figures:.1f}em}}"
    headings, *body = (
        " & ".join([_escaped(name) if roomy else rf"\raggedright {_breakable(name)}", *cells])
        for name, cells in ((row[0], map(_stacked, row[1:])) for row in rows)
    )
    yield r"\begin{table*}\centering % needs booktabs and amssymb"
    yield rf"\caption{{{_breakable(caption)}}}"
    yield r"\footnotesize\setlength{\tabcolsep}{.5em}"
    yield r"\def\stacked#1#2{\begin{tabular}[t]{@{}r@{}}#1\\[-.3ex]\scriptsize #2\end{tabular}}"
    yield rf"\begin{{tabular}}{{@{{}}{first}{'r' * len(columns)}@{{}}}}"
    yield from (r"\toprule", rf"{headings} \\", r"\midrule", *(rf"{row} \\" for row in body))
    yield "\\bottomrule\n\\end{tabular}\n\\end{table*}\n"


def _stacked(cell: str) -> str:
    """What follows a figure, such as its interval, is set beneath it."""
    above, _, below = _escaped(cell).partition(" ")
    return rf"\stacked{{{above}}}{{{below}}}" if below else above


def _stacked_ems(cell: str) -> float:
    above, _, below = _known(cell).partition(" ")
    return max(_ems(above), 0.92 * _ems(below))


def _ems(text: str) -> float:
    return width_of(text) / SIZE


def _breakable(text: str) -> str:
    """TeX breaks no name that has digits or underscores, so it is shown where it may."""
    text = _LONG_RUN.sub(lambda run: re.sub(r"(....)", rf"\1{_BREAK}", run[0]), _known(text))
    return re.sub(r"([_/:@])", rf"\1{_BREAK}", text).translate(_ESCAPES)


def _escaped(text: str) -> str:
    return _known(text).translate(_ESCAPES)


def _known(text: str) -> str:
    return _UNKNOWN_TO_PDFLATEX.sub(lambda char: anyascii(char[0]), text)
