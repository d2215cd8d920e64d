"""Taking a student's identity out of what is sent to a grader."""

import re

from voirdire.core.assignment import Student
from voirdire.core.program import File, Program

_STAND_IN = "STUDENT"
_SHORTEST_ID = 5
"""A shorter number is more likely a constant of the program."""
_SHORTEST_NAME = 3
_PROSE = re.compile(r'//.*|#(?!\s*(?:include|define)\b).*|/\*(?s:.*?)(?:\*/|\Z)|"{3}(?s:.*?)"{3}')


def anonymised(program: Program, student: Student | None) -> Program:
    """Whole names and ids go wherever they are. One name alone, which may be Max or Long, goes
    only from comments and file names."""
    if student is None:
        return program
    parts = [re.escape(part) for part in re.findall(r"[^\W\d_]+", student.name)]
    ids = [each for each in (student.platform_id, *student.other_ids) if len(each) >= _SHORTEST_ID]
    orders = dict.fromkeys(
        map(tuple, (parts, parts[::-1], parts[1:] + parts[:1], parts[-1:] + parts[:-1]))
    )
    names = [r"[\W_]{0,2}".join(order) for order in orders if len(order) > 1]
    whole = _any_of([*map(re.escape, ids), *names])
    single = _any_of([part for part in parts if len(part) >= _SHORTEST_NAME])

    def without_names(text: str) -> str:
        return single.sub(_STAND_IN, whole.sub(_STAND_IN, text))

    files = (
        File(
            without_names(file.name),
            _PROSE.sub(lambda prose: without_names(prose[0]), whole.sub(_STAND_IN, file.text)),
        )
        for file in program.files
    )
    return Program(program.language, tuple(files))


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns) or '(?!)'})(?![^\W_])", re.IGNORECASE)
