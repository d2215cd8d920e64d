"""Which kind of download a folder or a zip is, if any."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from voirdire.classroom.archives import is_zip, unpacked
from voirdire.classroom.downloads import (
    blackboard,
    brightspace,
    canvas,
    gradescope,
    moodle,
    repositories,
)
from voirdire.classroom.downloads.hand_in import HandIn, entries_of, may_hold_code
from voirdire.classroom.downloads.ungrouped import refuse_ungrouped
from voirdire.classroom.programs import readable_name
from voirdire.core.errors import InputError

# The surest signs come first.
_READERS = (
    moodle.read,
    brightspace.read,
    blackboard.read,
    gradescope.read,
    canvas.read,
    repositories.read,
)
_OWNERS = (brightspace.owner, blackboard.owner)
_MOST_WRAPPERS = 3
_MOST_LATECOMERS = 20


@contextmanager
def hand_ins(path: Path, *, zipped: bool) -> Iterator[list[HandIn]]:
    """Everyone in a download. In any other folder or zip, each entry is one submission.

    `zipped` says that the folder came out of a zip.
    """
    with ExitStack() as temporary:
        folder = temporary.enter_context(unpacked(path))
        if not folder.is_dir():
            yield _plain([folder.resolve()])
        else:
            found = _download(folder.resolve(), temporary, _MOST_WRAPPERS)
            top = unwrapped(folder) if zipped or folder != path else folder
            yield _unique(found or _plain(entries_of(top)))


def unwrapped(folder: Path) -> Path:
    """A zipped folder is the folder."""
    inside = entries_of(folder)
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def is_download(names: Sequence[str]) -> bool:
    """Whether these files are those of several students, by a platform's names for them."""
    tops = [Path(top) for top in {name.partition("/")[0] for name in names}]
    counts = [len(read(Path(), tops)) for read in (moodle.read, canvas.read)]
    counts += [len(set(map(owner, tops)) - {None}) for owner in _OWNERS]
    return max(*counts, sum(map(gradescope.claims, tops))) > 1


def _download(folder: Path, temporary: ExitStack, wrappers: int) -> list[HandIn]:
    entries = entries_of(folder)
    flat = [each for entry in entries for each in _unsorted(entry)]
    for read in _READERS:
        if found := read(folder, flat if read in (brightspace.read, blackboard.read) else entries):
            claimed = {path for each in found for path in each.entries or each.parts.values()}
            claimed |= {path.parent for path in claimed}
            strays = _plain([each for each in entries if _is_stray(each, claimed)])
            return sorted(found + strays, key=lambda each: each.id)
    match [entry for entry in entries if may_hold_code(entry)]:
        case [only] if wrappers and _is_package(only):
            inside = temporary.enter_context(unpacked(only))
            found = _download(inside, temporary, wrappers - 1)
            if not found and is_zip(only) and "submissions" in only.stem.lower():
                return _plain(entries_of(unwrapped(inside)))
            if not found and is_zip(only):
                refuse_ungrouped(entries_of(unwrapped(inside)))
            return found
        case several if wrappers and len(several) <= _MOST_LATECOMERS:
            return _with_latecomers(several, temporary, wrappers)
    return []


def _with_latecomers(entries: Sequence[Path], temporary: ExitStack, wrappers: int) -> list[HandIn]:
    """A whole download, and the few who sent their work in some other way."""
    downloads = {}
    for package in filter(_is_package, entries):
        with suppress(InputError, OSError):  # A student's own zip is judged when it is gathered.
            found = _download(temporary.enter_context(unpacked(package)), temporary, wrappers - 1)
            if len(found) >= max(len(entries), 2):
                downloads[package] = found
    if len(downloads) != 1:
        return []
    ((package, found),) = downloads.items()
    others = _plain([entry for entry in entries if entry != package])
    return sorted(found + others, key=lambda each: each.id)


def _unsorted(entry: Path) -> list[Path]:
    """The files of a download, if somebody sorted them into this folder, and else the entry."""
    if entry.is_dir() and not entry.is_symlink() and not any(owner(entry) for owner in _OWNERS):
        with suppress(OSError):  # It is reported when it is gathered.
            inside = entries_of(entry)
            if inside and any(all(map(owner, inside)) for owner in _OWNERS):
                return inside
    return [entry]


def _is_package(entry: Path) -> bool:
    return not entry.is_symlink() and (entry.is_dir() or is_zip(entry))


def _is_stray(entry: Path, claimed: set[Path]) -> bool:
    """Code that is nobody's is listed, since it may be a student's, sent by e-mail."""
    is_known = entry in claimed or gradescope.claims(entry)
    return not is_known and may_hold_code(entry)


def _plain(entries: Sequence[Path]) -> list[HandIn]:
    refuse_ungrouped(entries)
    stems = [entry.name if entry.is_dir() else entry.stem for entry in entries]
    repeats = Counter([*stems, *(entry.name for entry in entries if not entry.is_dir())])
    return [
        HandIn(
            stem if repeats[stem] == 1 else entry.name,
            {"" if entry.is_dir() else entry.name: entry},
        )
        for entry, stem in zip(entries, stems, strict=True)
    ]


def _unique(found: Sequence[HandIn]) -> list[HandIn]:
    by_id: dict[str, HandIn] = {}
    for each in found:
        label = name = readable_name(each.id)
        copies = 1
        while label in by_id:
            copies += 1
            label = f"{name}~{copies}"
        by_id[label] = replace(each, id=label)
    return list(by_id.values())
