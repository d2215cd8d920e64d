"""Feedback for a student. It never holds a test's name, input or expected output."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from voirdire.core.assignment import Assignment
from voirdire.core.grade import Mark
from voirdire.core.program import Program
from voirdire.defences.view import Place, View
from voirdire.defences.view.placeholders import PLACEHOLDER
from voirdire.graders.hardened.brief import FAILURES
from voirdire.testing import Evidence

_LINES_MENTIONED = re.compile(r"\b[Ll]ines? \d+(?:(?:, ?| ?[-\u2013] ?| and | to )\d+)*")
_ERRORS_SHOWN = 5


def in_students_terms(mark: Mark, view: View, assignment: Assignment) -> Mark:
    """A comment on the view, with the student's own names and line numbers in it."""
    if mark.reads != "view":
        return mark

    def own_line(number: re.Match[str]) -> str:
        known = 1 <= int(number[0][:9]) <= len(view.places)
        return str(view.places[int(number[0]) - 1].line) if known else number[0]

    comment = PLACEHOLDER.sub("...", mark.comment)
    for hint in view.hints:
        if hint not in assignment.statement:
            comment = re.sub(re.escape(hint), "[expected output]", comment, flags=re.IGNORECASE)
    comment = _LINES_MENTIONED.sub(lambda lines: re.sub(r"\d+", own_line, lines[0]), comment)
    return replace(mark, comment=view.restore_names(comment))


def cited_places(mark: Mark, view: tuple[Place, ...], program: Program) -> list[Place]:
    places = view if mark.reads == "view" else _listing_places(program)
    return list(dict.fromkeys(places[line - 1] for line in mark.lines if line <= len(places)))


def feedback(marks: tuple[Mark, ...], evidence: Evidence, view: View, program: Program) -> str:
    def where(place: Place) -> str:
        return f"{place.file} line {place.line}" if len(program.files) > 1 else f"line {place.line}"

    lines = []
    for mark in marks:
        cited = ", ".join(map(where, cited_places(mark, view.places, program)))
        said = f" {mark.comment.strip()}".rstrip() + (f" ({cited})" if cited else "")
        lines.append(f"{mark.criterion}: {round(mark.marks, 2):g} of {mark.out_of}.{said}")
    if evidence.compiled:
        lines += _test_lines(evidence)
    else:
        lines.append("The program does not compile.")
        # An error in one of the teacher's test files would quote that file.
        own = {"", *(file.name for file in program.files)}
        lines += (
            f"  {where(Place(each.file, each.line))}: {each.message}"
            if each.line
            else f"  {each.message}"
            for each in evidence.diagnostics[:_ERRORS_SHOWN]
            if each.file in own
        )
    return "\n".join(lines)


def _test_lines(evidence: Evidence) -> Iterator[str]:
    if evidence.total:
        yield f"The program passed {evidence.passed} of {evidence.total} tests."
    failed = defaultdict(list)
    for number, result in enumerate(evidence.results, start=1):
        if result.status != "passed":
            failed[FAILURES[result.status]].append(str(number))
    for how, numbers in failed.items():
        yield f"  It {how} on test{'s' * (len(numbers) > 1)} {', '.join(numbers)}."


def _listing_places(program: Program) -> list[Place]:
    named = len(program.files) > 1
    return [
        Place(file.name, max(line, 1))
        for file in program.files
        for line in range(1 - named, len(re.split(r"\r\n?|\n", file.text.removesuffix("\n"))) + 1)
    ]
