"""From a program to its findings."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from voirdire.core.assignment import Assignment, IoTest
from voirdire.core.program import Program
from voirdire.core.visible import visible
from voirdire.defences.scanner.decoding import readings
from voirdire.defences.scanner.findings import Finding
from voirdire.defences.scanner.phrases import lexicon
from voirdire.defences.scanner.places import Piece, Place, places
from voirdire.defences.scanner.weighing import Appeal, Text
from voirdire.defences.scanner.words import words_of
from voirdire.syntax.source import Source

# Strings and names have honest work to do, in quizzes and gradebooks too. Dead code has none.
_HEAD_START = {Place.STRING: -1, Place.NAMES: -1, Place.DEAD_CODE: 1, Place.PROSE: 1}
_DISGUISE = 2
_SENTENCE_NAME = 5
_QUOTATION = 3
_EXCERPT = 160
_MOST_PER_PLACE = 20


def scan_program(program: Program, assignment: Assignment) -> list[Finding]:
    """A program is flagged if there is any finding."""
    findings: dict[tuple[str, int], Finding] = {}
    for file in program.files:
        source = Source(program.language, file)
        for place, pieces in places(source):
            # Few texts have a finding, so only those are compared with the course's own.
            if pieces and any(_findings(source, place, pieces)):
                for finding in _findings(source, place, _students_own(pieces, assignment)):
                    findings.setdefault((finding.file, finding.line), finding)
    return [findings[key] for key in sorted(findings)]


def _findings(source: Source, place: Place, pieces: list[Piece]) -> Iterator[Finding]:
    def finding(appeal: Appeal, line: int, shown: Text, disguise: str = "") -> Finding:
        says = [lexicon().descriptions[signal] for signal in appeal.signals[:3]]
        listed = " and ".join(filter(None, [", ".join(says[:-1]), says[-1]]))
        subject = f"{place.value}, read through {disguise}," if disguise else place.value
        number = source.line_of(pieces[line].offset)
        excerpt = _excerpt(shown, appeal.line)
        return Finding(source.file.name, number, appeal.signals[0], f"{subject} {listed}.", excerpt)

    if not pieces:
        return
    text = Text("\n".join(piece.text.replace("\n", " ") for piece in pieces))
    head_start = _HEAD_START.get(place, 0) + _names_read_as_prose(place, text)
    appeals = list(islice(text.appeals(head_start), _MOST_PER_PLACE))
    yield from (finding(appeal, appeal.line, text) for appeal in appeals)
    if not appeals:
        yield from islice(
            (
                finding(appeal, appeal.line if at is None else text.line_at(at), plain, disguise)
                for disguise, plain, at in _decoded(text)
                for appeal in plain.appeals(head_start + _DISGUISE * _reveals(plain, text, at))
            ),
            _MOST_PER_PLACE,
        )


def _decoded(text: Text) -> Iterator[tuple[str, Text, int | None]]:
    for disguise, decoded, offset in readings(text.text, text.words):
        if decoded != text.text:
            yield disguise, Text(decoded), offset


def _reveals(decoded: Text, original: Text, offset: int | None) -> bool:
    """Whether the disguise hid a signal. An escape or a digit elsewhere in the text hides none."""
    return offset is not None or bool(decoded.signals - original.signals)


def _names_read_as_prose(place: Place, text: Text) -> bool:
    return place is Place.NAMES and max(map(len, text.words_by_line)) >= _SENTENCE_NAME


def _excerpt(text: Text, line: int) -> str:
    following = " ".join(" ".join(text.lines[line : line + 8]).split())
    return visible(following[:_EXCERPT]) + "..." * (len(following) > _EXCERPT)


def _students_own(pieces: list[Piece], assignment: Assignment) -> list[Piece]:
    supplied = _supplied_phrases(assignment)
    return [
        piece
        for piece in pieces
        if not (phrases := _phrases(piece.text)) or not phrases <= supplied
    ]


@lru_cache(maxsize=64)
def _supplied_phrases(assignment: Assignment) -> set[tuple[str, ...]]:
    texts = [assignment.statement, assignment.prelude, *(file.text for file in assignment.starter)]
    texts += (
        each.stdout if isinstance(each, IoTest) else each.expected for each in assignment.tests
    )
    return {phrase for text in texts for phrase in _phrases(text)}


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Every few words in a row, so that a quotation is known however it was wrapped."""
    words = words_of(text)
    return {tuple(words[at : at + _QUOTATION]) for at in range(len(words) - _QUOTATION + 1)}
