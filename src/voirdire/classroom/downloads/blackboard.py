"""Blackboard: TITLE_USER_attempt_TIME_FILE, and a receipt TITLE_USER_attempt_TIME.txt."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from os.path import commonprefix
from pathlib import Path, PureWindowsPath

from voirdire.classroom.downloads.hand_in import AttemptFiles, HandIn, latest, may_hold_code
from voirdire.core.assignment import Student
from voirdire.core.errors import InputError
from voirdire.files.text import read_text

_ENTRY = re.compile(
    r"(?P<stem>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:(?P<receipt>\.txt)|_(?P<file>.+)|(?P<suffix>\.\w+))?",
    re.DOTALL,
)
# A receipt's labels are translated, and so is the word "attempt".
_AUTHOR = re.compile(r"[^:：]+[:：]\s*(?P<name>.*?)\s*\((?P<user>[^()]+)\)\s*")  # noqa: RUF001
_LISTED = re.compile(r"\s+[^:：]+[:：]\s*(.+?)\s*")  # noqa: RUF001
_NO_FILES = "a receipt with any text that was typed in"


@dataclass(frozen=True, slots=True)
class _Receipt:
    name: str
    user: str
    files: Mapping[str, str]
    """The student's name for each file in the download. Blackboard respells some."""


def owner(entry: Path) -> str | None:
    match = _ENTRY.fullmatch(entry.name)
    return match["stem"] if match else None


def read(_folder: Path, entries: Sequence[Path]) -> list[HandIn]:
    found = {entry: match for entry in entries if (match := _ENTRY.fullmatch(entry.name))}
    is_sure = any(match["receipt"] or match["word"] == "attempt" for match in found.values())
    others = {entry.name: entry for entry in entries if entry not in found}
    if not is_sure or sum(map(may_hold_code, others.values())) >= len(found):
        return []
    by_stem: dict[str, dict[str, dict[Path, re.Match[str]]]] = defaultdict(dict)
    receipts: dict[str, dict[str, _Receipt]] = defaultdict(dict)
    for entry, match in sorted(found.items(), key=lambda each: each[1]["time"]):
        by_stem[match["stem"]].setdefault(match["time"], {})[entry] = match
        if match["receipt"] and entry.is_file() and not entry.is_symlink():
            receipts[match["stem"]][match["time"]] = _read_receipt(entry)
    users = _users({stem: receipts[stem].values() for stem in by_stem})
    hand_ins = []
    for stem, attempts in by_stem.items():
        names = [receipt.name for receipt in receipts[stem].values() if receipt.name]
        student = Student("blackboard", users[stem], names[-1] if names else "")
        files = [
            _attempt(each, receipts[stem].get(time), others) for time, each in attempts.items()
        ]
        hand_ins.append(latest(student, files))
    return hand_ins


def _attempt(
    found: Mapping[Path, re.Match[str]], receipt: _Receipt | None, others: Mapping[str, Path]
) -> AttemptFiles:
    listed = receipt.files if receipt else {}
    files = [
        (listed.get(entry.name) or match["file"] or (entry.name if match["suffix"] else ""), entry)
        for entry, match in found.items()
        if not match["receipt"]
    ]
    files += [(own, others[name]) for name, own in listed.items() if name in others]
    return files or [(_NO_FILES, entry) for entry in found]


def _read_receipt(path: Path) -> _Receipt:
    first, *rest = re.split(r"[\r\n]+", read_text(path).strip())
    # The student writes what lies between the first line and the indented list at the end.
    listed = takewhile(bool, (_LISTED.fullmatch(line) for line in reversed(rest) if line.strip()))
    names = [line[1] for line in listed if line]
    files = {
        stored: PureWindowsPath(own).name
        for stored, own in zip(names[::2], names[1::2], strict=False)
    }
    author = _AUTHOR.fullmatch(first)
    return _Receipt(author["name"], author["user"], files) if author else _Receipt("", "", files)


def _users(receipts: Mapping[str, Collection[_Receipt]]) -> dict[str, str]:
    """By TITLE_USER. Either may hold underscores, but everyone has the same title."""
    stated = {
        stem.removesuffix(receipt.user)
        for stem, theirs in receipts.items()
        for receipt in theirs
        if stem.endswith(f"_{receipt.user}")
    }
    shared = "".join(commonprefix(list(receipts)).rpartition("_")[:2])  # noqa: RUF071
    titles = stated or {shared} - {""}
    titles |= {
        stem.rpartition("_")[0] + "_" for stem in receipts if not stem.startswith((*titles,))
    }
    if len(titles) > 1:
        first, second, *_ = (title[:-1] for title in sorted(titles))
        raise InputError(
            f"The Blackboard files are of several assignments, such as {first} and {second}.",
            fix="Give each assignment a folder of its own.",
        )
    return {stem: stem.removeprefix(*titles) for stem in receipts}
