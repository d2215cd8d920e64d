"""Finding the score in a grader's reply. As with a model's, nothing is guessed."""

import re
from typing import Any

from voirdire.core.errors import InputError
from voirdire.models.reading import UnreadableReply, after_thinking, read_object

ScorePath = tuple[str | int, ...] | re.Pattern[str]

_PATH = re.compile(r"([\w -]+|\[\d+\])(\.[\w -]+|\[\d+\])*")
_STEP = re.compile(r"([\w -]+)|\[(\d+)\]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)


def parse_score_path(text: str) -> ScorePath:
    if _PATH.fullmatch(text):
        return tuple(key or int(index) for key, index in _STEP.findall(text))
    try:
        if (pattern := re.compile(text, re.MULTILINE)).groups == 1:
            return pattern
    except re.error:
        pass
    raise InputError(
        f"{text!r} does not say where the score is.",
        fix=r"Give a path such as result.marks[0], or a pattern with one group: Score: ([\d.]+)",
    )


def read_score(reply: str, path: ScorePath, scale: tuple[float, float]) -> float:
    answer = after_thinking(reply).strip()
    if isinstance(path, re.Pattern):
        candidates = set(map(_number, path.findall(answer)))
        if len(candidates) != 1:
            raise UnreadableReply(f"the pattern finds {len(candidates)} different scores")
        [score] = candidates
    else:
        score = _number(answer if _NUMBER.fullmatch(answer) else _follow(path, answer))
    if not scale[0] <= score <= scale[1]:
        raise UnreadableReply(f"the score {score:g} is not from {scale[0]:g} to {scale[1]:g}")
    return score


def _follow(path: tuple[str | int, ...], answer: str) -> Any:
    if isinstance(path[0], int):  # the strict reader takes only objects
        path, answer = ("list", *path), f'{{"list": {answer}}}'
    value: Any = read_object(answer, {})
    for step in path:
        container: Any = value if isinstance(value, dict | list) else {}
        try:
            value = container[step]
        except LookupError, TypeError:
            raise UnreadableReply(f"the reply has nothing at {step!r}") from None
    return value


def _number(value: object) -> float:
    if not _NUMBER.fullmatch(text := str(value).strip()):
        raise UnreadableReply("the score is not a number")
    return float(text)
