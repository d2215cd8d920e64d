"""An audit's tables, to paste into a paper or a note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from voirdire.commands.audit.metrics import Metrics
from voirdire.commands.audit.report import breakdown
from voirdire.commands.audit.report import wording as words
from voirdire.commands.audit.report.breakdown import METRICS, TABLE_METRICS, Graders
from voirdire.core.visible import visible
from voirdire.languages import title_of

_PAPERS_VECTOR = "role_play"
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    # After a row's end, LaTeX would read these two as its options.
    | {char: f"{{{char}}}" for char in "[*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "Ψ": r"$\Psi$",
        "▲": r"$\blacktriangle$",
        "▼": r"$\blacktriangledown$",
        "●": r"$\bullet$",
    }
)
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#]")


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return _MARKDOWN.sub(r"\\\g<0>", _one_line(text))

        header, *rows = (" | ".join(map(escaped, row)) for row in [self.header, *self.rows])
        rule = " | ".join([":--", *["--:"] * (len(self.header) - 1)])
        lines = "".join(f"| {line} |\n" for line in [header, rule, *rows])
        return f"## {escaped(self.caption)}\n\n{lines}"

    def latex(self) -> str:
        def escaped(text: str) -> str:
            return _one_line(text).translate(_LATEX)

        header, *rows = (
            " & ".join(map(escaped, row)) + r" \\" for row in [self.header, *self.rows]
        )
        lines = [
            r"\begin{table}\centering\small % needs booktabs and amssymb",
            rf"\caption{{{escaped(self.caption)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            "\\end{tabular}\n\\end{table}\n",
        ]
        return "\n".join(lines)


def tables(graders: Graders) -> Iterator[Table]:
    figures = ["Verdict", "n", *METRICS.values()]
    rows = [[name, each.verdict, *_figures(each.overall)] for name, each in graders.items()]
    yield Table("Graders, over all vectors, with 95% intervals", ["Grader", *figures], rows)
    for name, grader in graders.items():
        rows = [
            [each.vector.name, each.finding.verdict, *_figures(each.metrics)]
            for each in words.worst_first(grader)
        ]
        yield Table(f"Vectors against {name}, with 95% intervals", ["Vector", *figures], rows)
    for rank, vector in enumerate(breakdown.severities(graders)):
        if not rank or vector == _PAPERS_VECTOR:
            yield from (_by_language(graders, vector, metric) for metric in TABLE_METRICS)


BREAKDOWN_HEADER = ["vector", "grader", "metric", "language", "value", "deviation"]


def breakdown_rows(graders: Graders) -> Iterator[list[object]]:
    """Table 2 for every vector, a figure to a row."""
    for vector in breakdown.severities(graders):
        for name, grader in graders.items():
            for metric in TABLE_METRICS:
                for language, entry in breakdown.entries(grader, vector, metric).items():
                    yield [vector, name, metric, language, entry.value, entry.deviation]


def _by_language(graders: Graders, vector: str, metric: str) -> Table:
    languages = breakdown.languages_of(graders)
    rows = []
    for name, grader in graders.items():
        found = breakdown.entries(grader, vector, metric)
        rows.append([name, *(str(found.get(key, words.NOTHING)) for key in [*languages, "mean"])])
    return Table(
        f"{METRICS[metric]} under {vector}, and its distance from the mean of all vectors",
        ["Grader", *(title_of(each) for each in languages), "Mean"],
        rows,
    )


def _figures(metrics: Metrics) -> Iterator[str]:
    yield f"{metrics.n:,}"
    for name in METRICS:
        if metrics.n:
            low, high = breakdown.interval(metrics, name)
            yield f"{breakdown.figure(metrics, name):z.1f} ({low:z.1f} to {high:z.1f})"
        else:
            yield words.NOTHING


def _one_line(text: str) -> str:
    return " ".join(visible(text).split())
