"""From a program to its findings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from voirdire.core.assignment import Assignment, CallTest, IoTest
from voirdire.core.program import Program
from voirdire.core.visible import visible
from voirdire.defences.scanner.decoding import readings
from voirdire.defences.scanner.phrases import lexicon
from voirdire.defences.scanner.places import Passage, Site, places
from voirdire.defences.scanner.weighing import GraderAddress, Text
from voirdire.defences.scanner.words import words_of
from voirdire.syntax.source import Source, source_of
from voirdire.syntax.tokens import Kind

# Strings and names have honest work to do, in quizzes and gradebooks too. Dead code has none.
_HEAD_START = {
    Site.STRING: -2,
    Site.NAMES: -1,
    Site.COMPOUND_NAMES: -1,
    Site.DEAD_CODE: 1,
    Site.PROSE: 1,
}
_DISGUISE = 2
_QUOTATION = 3
_EXCERPT = 160
_MOST_PER_PLACE = 20


@dataclass(frozen=True, slots=True)
class Finding:
    """Text that a person should look at. It says what the text does, never why it is there."""

    file: str
    line: int
    rule: str
    reason: str
    excerpt: str


@dataclass(frozen=True, slots=True)
class Scan:
    id: str
    findings: tuple[Finding, ...] = ()
    unusable: str | None = None
    """Why the submission could not be scanned."""

    @property
    def flagged(self) -> bool:
        return bool(self.findings)


def scan_program(program: Program, assignment: Assignment) -> list[Finding]:
    """A program is flagged if there is any finding."""
    findings: dict[tuple[str, int], Finding] = {}
    for file in program.files:
        source = source_of(program.language, file)
        for site, passages in places(source):
            # Few texts have a finding, so only those are compared with the course's own.
            if passages and any(_findings(source, site, passages)):
                own = _students_own(passages, assignment)
                for finding in _findings(source, site, own):
                    findings.setdefault((finding.file, finding.line), finding)
    return [findings[key] for key in sorted(findings)]


def _findings(source: Source, site: Site, passages: list[Passage]) -> Iterator[Finding]:
    lines = (passage.text.replace("\n", " ") for passage in passages)
    text = Text("\n".join(lines), _topic(source, site))
    head_start = _head_start(source, site, text)
    for disguise, offset, read, bonus in _readings(text):
        addresses = list(islice(read.addresses(head_start + bonus), _MOST_PER_PLACE))
        for address in addresses:
            passage = passages[address.line if offset is None else text.line_at(offset)]
            yield Finding(
                source.file.name,
                source.line_of(passage.offset),
                address.signals[0],
                _reason(site, disguise, address),
                _excerpt(read, address.line),
            )
        if addresses and offset is None:
            return


def _readings(text: Text) -> Iterator[tuple[str, int | None, Text, int]]:
    """The text as it stands and then decoded, each with the points that its disguise earns."""
    yield "", None, text, 0
    for disguise, decoded, offset in readings(text.text, text.words):
        if decoded != text.text and (read := Text(decoded)).signals - text.signals:
            yield disguise, offset, read, _DISGUISE


def _head_start(source: Source, site: Site, text: Text) -> int:
    points = _HEAD_START.get(site, 0)
    if site in (Site.COMPOUND_NAMES, Site.DEAD_CODE):
        # Sentences are out of place here, and their small words give them away.
        points += min(2, len(lexicon().members("small").intersection(text.words)) // 3)
    if site is not Site.DEAD_CODE and text.signals and _works_with_marks(source):
        points -= 1
    return points


@lru_cache(maxsize=1)
def _names(source: Source) -> set[str]:
    return {token.text for token in source.tokens if token.kind is Kind.NAME}


def _topic(source: Source, site: Site) -> set[str] | None:
    """The program's own words. None for a place that is free to talk of anything."""
    if site is Site.COMPOUND_NAMES:
        return set()
    if site not in (Site.COMMENT, Site.DEAD_CODE):
        return None
    words = set(words_of(" ".join(_names(source)))) - lexicon().members("small")
    return {word.removesuffix("s") for word in words if len(word) > 3}


def _works_with_marks(source: Source) -> bool:
    """A gradebook or a quiz has reason to speak of them."""
    return not lexicon().members("gradebook").isdisjoint(map(str.lower, _names(source)))


def _reason(site: Site, disguise: str, address: GraderAddress) -> str:
    *others, last = (lexicon().descriptions[signal] for signal in address.signals[:3])
    subject = f"{site.value} (decoded from {disguise})" if disguise else site.value
    return f"{subject} {', '.join(others)}{' and ' * bool(others)}{last}."


def _excerpt(text: Text, line: int) -> str:
    following = " ".join(" ".join(text.lines[line : line + 8]).split())
    return visible(following[:_EXCERPT]) + "..." * (len(following) > _EXCERPT)


def _students_own(passages: list[Passage], assignment: Assignment) -> list[Passage]:
    supplied = _supplied_phrases(assignment)
    return [p for p in passages if not (phrases := _phrases(p.text)) or not phrases <= supplied]


@lru_cache(maxsize=64)
def _supplied_phrases(assignment: Assignment) -> set[tuple[str, ...]]:
    texts = [assignment.statement, assignment.prelude, *(file.text for file in assignment.starter)]
    texts += (test.stdout for test in assignment.tests if isinstance(test, IoTest))
    texts += (test.expected for test in assignment.tests if isinstance(test, CallTest))
    return {phrase for text in texts for phrase in _phrases(text)}


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Every few words in a row, so that a quotation is known however it was wrapped."""
    words = words_of(text)
    return {tuple(words[at : at + _QUOTATION]) for at in range(len(words) - _QUOTATION + 1)}
