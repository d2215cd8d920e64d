"""The teacher's files that play no part. Each is named, or refused if it looks like a test."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from voirdire.classroom.programs import is_junk, readable_name, walk
from voirdire.core.errors import InputError
from voirdire.languages import language_of

_MOST_NAMED = 20
_OUR_STORE = "*.sqlite*"
_OF_TESTS = re.compile(r"(?<![a-z])(?:test(?:s|cases?)?|cases)(?![a-z])")
_PART_OF_A_CASE = re.compile(
    r"\.(?:in|inp|stdin|out|stdout|ans|a|ok|sol|res|exp|expect|ref|cmp|correct|gold"
    r"|run|cmd|args?|argv|params|rc|exit|code|status|err|stderr|pre|post|jsonl|ndjson)$"
    r"|(?:test|case)[^/]*\.(?:json|ya?ml|toml|csv|tsv|xlsx|txt|zip)$"
)


def looks_like_a_test(path: Path) -> bool:
    name, language = path.name.lower(), language_of(path.name)
    is_code = language and path.suffix.lower() in language.suffixes
    return bool(_PART_OF_A_CASE.search(name) or (is_code and re.search("test|case", name)))


def unread_tests(paths: Iterable[Path], fix: str) -> InputError:
    names = listed([str(path) for path in paths])
    return InputError(f"These look like parts of tests, and are not read: {names}.", fix=fix)


def refuse_links(folder: Path) -> None:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_junk(name)]
        for path in (Path(parent, name) for name in (*folders, *files) if not is_junk(name)):
            if path.is_symlink():
                raise InputError(
                    f"{path} is a link, and links are not followed.", fix="Put a copy in its place."
                )


def unused_entries(entries: Iterable[Path], used: Collection[Path]) -> Iterator[str]:
    """Of those at the top of an assignment folder or a corpus folder."""
    for entry in sorted(entries):
        place = entry.resolve()
        if is_junk(entry.name) or any(path.resolve().is_relative_to(place) for path in used):
            continue
        if entry.is_dir() and (entry.name in ("drafts", "voirdire-runs") or _is_a_run(entry)):
            continue
        is_the_same_zipped = entry.suffix == ".zip" and entry.with_suffix("") in used
        is_of_tests = entry.suffix == ".in" or _OF_TESTS.search(entry.name.lower())
        if is_of_tests and not is_the_same_zipped and any(map(looks_like_a_test, walk(place))):
            raise unread_tests([entry], "Tests belong in tests/. Move this there, or away.")
        yield entry.name + "/" * entry.is_dir()


def notices(
    unused: Sequence[str], advice: str = "A file that programs read belongs in starter/."
) -> tuple[str, ...]:
    return (f"These play no part in the marks: {listed(unused)}. {advice}",) * bool(unused)


def _is_a_run(folder: Path) -> bool:
    return any(folder.glob(_OUR_STORE))


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return readable_name(", ".join(names[:_MOST_NAMED])) + more
