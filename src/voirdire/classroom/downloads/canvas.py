"""Canvas: NAME[_LATE]_USER_ATTACHMENT_FILE, all in one folder."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from voirdire.classroom.downloads.hand_in import ONLINE_TEXT, HandIn, latest, may_hold_code
from voirdire.core.assignment import Student

_REST = r"_(?:(?P<attachment>[1-9]\d{2,})_(?P<file>.+)|(?P<entry>text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+){_REST}")
_NAMED = re.compile(
    r"(?P<name>[^\sA-Z.]*?)(?P<late>_LATE|_late)?"
    r"(?!_\d_\d{3,}_\d{3,}_)"  # The 1 in team_1 is not the user.
    rf"_(?P<user>[1-9]\d*){_REST}"
)


def _claims(entry: Path) -> re.Match[str] | None:
    return _ANONYMOUS.fullmatch(entry.name) or _NAMED.fullmatch(entry.name)


def read(_folder: Path, entries: Sequence[Path]) -> list[HandIn]:
    found = {entry: match for entry in entries if (match := _claims(entry))}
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
    """A download holds only the current attempt, so hw-1.py and hw-2.py are two files of it."""
    # An attempt is late as a whole, so files that were on time are from an earlier download.
    attempts: dict[bool, list[tuple[str, Path]]] = defaultdict(list)
    for entry, match in newest_first.items():
        name = match["file"] or (ONLINE_TEXT if match["entry"] == "text" else "a link")
        attempts[bool(match["late"])].append((name, entry))
    newest = next(iter(newest_first.values()))
    name = "" if newest.re is _ANONYMOUS else newest["name"]
    student = Student("canvas", newest["user"], name, bool(newest["late"]))
    return latest(student, [attempts[late] for late in sorted(attempts)])
