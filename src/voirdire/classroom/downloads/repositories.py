"""One repository for each student, as ASSIGNMENT-submissions/ASSIGNMENT-LOGIN."""

from collections.abc import Sequence
from pathlib import Path

from voirdire.classroom.downloads.hand_in import HandIn, may_hold_code
from voirdire.core.assignment import Student


def read(folder: Path, entries: Sequence[Path]) -> list[HandIn]:
    folders = [entry for entry in entries if entry.is_dir()]
    prefix = f"{folder.name.removesuffix('-submissions')}-"
    named = [each for each in folders if each.name.startswith(prefix)]
    if not (folder.name.endswith("-submissions") and named):
        named = [each for each in folders if (each / ".git").exists()]
        if 2 * len(named) <= sum(map(may_hold_code, entries)):
            return []
        prefix = _shared_prefix([each.name for each in named])
    logins = {each.name.removeprefix(prefix): each for each in named}
    return [
        HandIn(login, {"": each}, Student("repository", login, other_ids=(each.name,)))
        for login, each in logins.items()
    ]


def _shared_prefix(names: Sequence[str]) -> str:
    first = names[0]
    prefixes = [first[: index + 1] for index, char in enumerate(first[:-1]) if char == "-"]
    shared = [each for each in prefixes if all(name.startswith(each) for name in names)]
    return shared[-1] if shared and len(names) > 1 else ""
