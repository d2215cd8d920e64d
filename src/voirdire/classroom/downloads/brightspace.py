"""Brightspace: USER-ASSIGNMENT - NAME - TIME, as a folder or before each file's name.

Its index.html lists the same again, with students' comments, and is nobody's work.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from anyascii import anyascii

from voirdire.classroom.downloads.hand_in import HandIn, latest
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError

# The time is in the teacher's locale, and its colon is kept, dropped or made an underscore.
# Some sites put a number in the name, or join what follows it with underscores.
_ENTRY = re.compile(
    r"(?P<user>\d+)-(?P<assignment>\d+) - (?P<name>.+?)(?: ?- |_)"
    r"(?P<day>(?:(?!- )[^_])*?(?<!\d)20\d\d(?:(?!- )[^_])*?),?\s"
    r"(?P<hour>\d\d?)(?:[-:_.h]| h )?(?P<minute>\d\d)(?:[:_.](?P<second>\d\d))?"
    r"(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?"
    r"(?:(?: - |_)(?P<file>.+)|(?P<suffix>\.\w+))?",
    re.DOTALL,
)
# How each begins in English, Dutch, French, German, Portuguese and Spanish.
_MONTHS = (
    *("jan|ene", "fe[bv]", "mar|mrt|maa", "a[pvb]r", "ma[yi]|mei", "jun|juin"),
    *("jul|juil", "aug|aou|ago", "se[pt]", "o[ck]t|out", "nov", "de[cz]|dic"),
)


def owner(entry: Path) -> str | None:
    match = _ENTRY.fullmatch(entry.name)
    # A group's name is followed by that of whichever member handed in.
    return f"{match['user']} {match['name'].partition(' - ')[0]}" if match else None


def read(_folder: Path, entries: Sequence[Path]) -> list[HandIn]:
    by_owner: dict[str | None, dict[Path, re.Match[str]]] = defaultdict(dict)
    for entry in entries:
        if match := _ENTRY.fullmatch(entry.name):
            by_owner[owner(entry)][entry] = match
    sizes = Counter(
        number
        for theirs in by_owner.values()
        for number in {match["assignment"] for match in theirs.values()}
    )
    if len(assignments := [number for number, size in sizes.items() if size > 1]) > 1:
        raise InputError(
            f"The Brightspace files are of several assignments: {', '.join(assignments)}.",
            fix="Give each assignment a folder of its own.",
        )
    return list(map(_hand_in, by_owner.values()))


def _hand_in(found: Mapping[Path, re.Match[str]]) -> HandIn:
    one_day = len({match["day"] for match in found.values()}) == 1
    attempts: dict[tuple[int, ...], list[tuple[str, Path]]] = defaultdict(list)
    for entry, match in found.items():
        time = (*(() if one_day else _day(match)), *_clock(match))
        attempts[time].append((match["file"] or (entry.name if match["suffix"] else ""), entry))
    ordered = [attempts[time] for time in sorted(attempts)]
    last = found[ordered[-1][0][1]]
    return latest(Student("brightspace", last["user"], last["name"].replace("_", " ")), ordered)


def _day(match: re.Match[str]) -> tuple[int, ...]:
    text = anyascii(match["day"]).lower()
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    months = [at for at, each in enumerate(_MONTHS, start=1) if re.search(rf"\b(?:{each})", text)]
    if len(numbers) == 2 and len(months) == 1:
        return max(numbers), months[0], min(numbers)
    if len(numbers) == 3 and numbers[0] == max(numbers):
        return tuple(numbers)
    raise InputError(
        f"{match['name']} handed in more than once, and the date {match['day']!r} cannot be read.",
        fix="Set your Brightspace account to English and download again, "
        "or delete the earlier attempts.",
    )


def _clock(match: re.Match[str]) -> tuple[int, int, int]:
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] in "Pp")
    return hour, int(match["minute"]), int(match["second"] or 0)
