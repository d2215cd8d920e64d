"""Loose files that are evidently several to a student, in no pattern that we know.

Marked one by one, a helper or an earlier attempt would get a zero of its own. People share first
names and surnames, so a shared word alone shows nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from voirdire.classroom.downloads.hand_in import may_hold_code
from voirdire.classroom.programs import LARGEST_PROGRAM, is_source
from voirdire.core.errors import InputError
from voirdire.languages import signs

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_PART = re.compile(
    r"\b(?:(?:main|helpers?|utils?|driver|functions|(?:re)?submit|final|draft|late|copy|old)"
    rf"|(?:{_MONTH} \d\d?|\d\d? {_MONTH}) 20\d\d(?: \d\d? ?\d\d(?: ?[ap]m)?)?"
    r"|(?:part|q|question|task|ex|exercise|problem|hw|lab|file|v|version|attempt) ?\d\d?[a-z]?"
    r"|part ?[a-e]|20\d\d ?[01]\d ?[0-3]\d(?:[ t]?\d\d){0,3})\b"
)
"""What tells a student's files or attempts apart, and never tells students apart."""
_ID = re.compile(r"\d{3}|@")
_LONG_ID = re.compile(r"\b[a-z]{0,2}\d{5,}\b|\S+@")
_MOST_EACH = 4
"""A label on more files than this, on average, is a section's or a task's."""

Pair = Sequence[Path]


def refuse_ungrouped(entries: Sequence[Path]) -> None:
    files = [each for each in entries if each.is_file() and not each.is_symlink()]
    names = {file: _words(file.stem) for file in files if may_hold_code(file)}
    by_name = {name: file for file, name in names.items()}

    @cache
    def needs(file: Path) -> list[str]:
        with suppress(OSError), file.open("rb") as stream:  # It is reported when it is gathered.
            code = stream.read(LARGEST_PROGRAM * is_source(file.name)).decode(errors="replace")
            return [_words("".join(each)) for each in signs("uses_file").findall(code)]
        return []

    # As ada_sum.py, which imports `stack`, and ada_stack.py.
    imports = (
        (file, by_name[renamed])
        for file, name in names.items()
        for start, end in _splits(name)
        for needed in needs(file)
        for renamed in (f"{start} {needed}", f"{needed} {end}")
        if needed not in by_name and by_name.get(renamed, file) != file
    )
    pair = next(chain(_differ_by_part(names), _labelled_alike(names), _grid(names), imports), None)
    # `scan` and `view` may be given one person's project, whose files use each other.
    if pair and not any(
        needed in by_name and _owner(needed) != _owner(name)
        for file, name in names.items()
        for needed in needs(file)
    ):
        raise InputError(
            f"{pair[0].name} and {pair[1].name} seem to be one student's, but this layout is not "
            "known, so the files cannot be grouped by student.",
            fix="Put each student's files in a folder of their own, under the names that their "
            "code uses. That also serves if these are two students.",
        )


def _differ_by_part(names: Mapping[Path, str]) -> Iterator[Pair]:
    """As ada_q1.py and ada_q2.py, beside somebody else's."""
    by_owner: dict[str, dict[str, Path]] = defaultdict(dict)
    for file, name in names.items():
        if owner := _owner(name):
            by_owner[owner][name] = file
    if len(by_owner) > 1:
        yield from ([*theirs.values()] for theirs in by_owner.values() if len(theirs) > 1)


def _labelled_alike(names: Mapping[Path, str]) -> Iterator[Pair]:
    """Most files bear an id, or a full name that is set apart, and two bear the same."""
    by_label: dict[tuple[str, ...], dict[str, Path]] = defaultdict(dict)
    for file, name in names.items():
        fields = [field.replace(",", "").split() for field in re.split(r" - |_", file.stem)]
        people = [each for each in fields if len(each) > 1 and all(map(_is_name, each))]
        by_label[*_LONG_ID.findall(_owner(name)), *chain(*people)][name] = file
    unlabelled = len(by_label.pop((), ()))
    if len(by_label) > max(1, unlabelled) and _MOST_EACH * len(by_label) >= len(names):
        yield from ([*theirs.values()] for theirs in by_label.values() if len(theirs) > 1)


def _is_name(word: str) -> bool:
    return word[0].isupper() and not re.search(r"\d", word)


def _grid(names: Mapping[Path, str]) -> Iterator[Pair]:
    """Much of the class has a file of one name after their own, and somebody has a second."""
    by_owner: dict[str, dict[str, Path]] = defaultdict(dict)
    owners: dict[str, list[str]] = defaultdict(list)
    for file, name in names.items():
        for owner, rest in _splits(name):
            if by_owner[owner].setdefault(rest, file) == file:
                owners[rest].append(owner)
    usual = {rest for rest, who in owners.items() if len(who) >= max(2, len(names) / 4)}
    for rest in sorted(usual):
        for owner in owners[rest]:
            theirs = by_owner[owner]
            for other in theirs:
                if other.endswith(rest) or rest.endswith(other) or not _owner(owner):
                    continue
                both = set(owners[rest]) & set(owners[other])
                is_table = len(both) > len(theirs) and not rest.isdigit()
                if is_table or _ID.search(owner) or _PART.fullmatch(rest):
                    yield theirs[rest], theirs[other]


def _words(name: str) -> str:
    numbered = re.sub(r"\((\d)\)", r" v\1", name.lower())  # As a second copy is named.
    return " ".join(re.findall(r"(?:[^\W_]|@)+", numbered))


def _owner(name: str) -> str:
    return " ".join(_PART.sub("", name).split())


def _splits(name: str) -> Iterator[tuple[str, str]]:
    return ((name[:at], name[at + 1 :]) for at, char in enumerate(name) if char == " ")
