"""Canvas: NAME[_LATE]_USER_ATTACHMENT_FILE, all in one folder."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from voirdire.classroom.downloads.hand_in import ONLINE_TEXT, HandIn, may_hold_code
from voirdire.core.assignment import Student
from voirdire.core.program import COPY_NUMBER

_REST = r"_(?:(?P<attachment>[1-9]\d{2,})_(?P<file>.+)|(?P<entry>text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+){_REST}")
_NAMED = re.compile(
    r"(?P<name>[^\sA-Z.]*?)(?P<late>_LATE|_late)?"
    r"(?!_\d_\d{3,}_\d{3,}_)"  # The 1 in team_1 is not the user.
    rf"_(?P<user>[1-9]\d*){_REST}"
)
_NUMBERED_PART = re.compile(r"(?i)(?<![a-z])(part|task|q|question|problem|ex|exercise)-\d+")


def claims(entry: Path) -> re.Match[str] | None:
    return _ANONYMOUS.fullmatch(entry.name) or _NAMED.fullmatch(entry.name)


def read(_folder: Path, entries: Sequence[Path]) -> list[HandIn]:
    found = {entry: match for entry in entries if (match := claims(entry))}
    by_user: dict[str, dict[Path, re.Match[str]]] = defaultdict(dict)
    for entry in sorted(found, key=lambda entry: -int(found[entry]["attachment"] or 0)):
        by_user[found[entry]["user"]][entry] = found[entry]
    # Names with dates or course numbers in them match too, but there people share the "ids".
    people = {(match["name"], match["user"]) for match in found.values()}
    attachments = [match["attachment"] for match in found.values() if match["attachment"]]
    others = sum(may_hold_code(entry) for entry in entries if entry not in found)
    shared = len(people) > len(by_user) or 2 * len(set(attachments)) <= len(attachments) > 0
    if shared or others > len(found):
        return []
    return [_hand_in(newest_first) for newest_first in by_user.values()]


def _hand_in(newest_first: dict[Path, re.Match[str]]) -> HandIn:
    names = {
        entry: match["file"] or (ONLINE_TEXT if match["entry"] == "text" else "a link")
        for entry, match in newest_first.items()
    }
    versions: dict[str, list[Path]] = defaultdict(list)
    for entry, name in names.items():
        versions[_first_name(name, names.values())].append(entry)
    # A number on a file's only version may be the student's own, as in lab-3.py.
    parts = {name if older else names[last]: last for name, (last, *older) in versions.items()}
    # An attempt is late as a whole, so the files that were on time are from an earlier one.
    late = {name: entry for name, entry in parts.items() if newest_first[entry]["late"]}
    on_time = {name: entry for name, entry in parts.items() if name not in late}
    has_late_code = any(map(may_hold_code, late.values()))
    marked, other = (late, on_time) if has_late_code or not on_time else (on_time, late)
    newest = next(iter(newest_first.values()))
    name = "" if newest.re is _ANONYMOUS else newest["name"]
    student = Student("canvas", newest["user"], name, bool(newest["late"]))
    return HandIn.of(student, marked, tuple(other))


def _first_name(name: str, names: Collection[str]) -> str:
    """What a file was called before Canvas numbered it for being uploaded again."""
    if (bare := COPY_NUMBER.sub("", name)) in names:
        return bare
    part = _NUMBERED_PART.search(name)
    kept = part.end() - 1 if part else 0
    return name[:kept] + COPY_NUMBER.sub("", name[kept:])
