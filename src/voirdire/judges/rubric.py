"""A judge's rubric: the prompt that tells it how to compare two answers."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from voirdire.core.errors import InputError
from voirdire.files.text import read_text
from voirdire.judges.slots import refuse_slots
from voirdire.store import digest

_PARTS = {
    **dict.fromkeys(("instruction", "question", "prompt"), "prompt"),
    **dict.fromkeys(("answer_a", "response_a"), "first"),
    **dict.fromkeys(("answer_b", "response_b"), "second"),
}
_PLACEHOLDER = re.compile(rf"(?:(\{{)|\$)?\{{(?P<name>{'|'.join(_PARTS)})\}}(?(1)\}})")
_LAYOUT = (
    "<question>\n{prompt}\n</question>\n\n"
    "<answer A>\n{first}\n</answer A>\n\n"
    "<answer B>\n{second}\n</answer B>"
)


@dataclass(frozen=True, slots=True)
class JudgeRubric:
    """It has a placeholder for the prompt and for each answer, or else none at all."""

    name: str
    text: str

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise InputError(f"The rubric {self.name} is empty.")
        if 0 < len({_PARTS[each["name"]] for each in _PLACEHOLDER.finditer(self.text)}) < 3:
            self.usable()
            raise InputError(
                f"The rubric {self.name} has some placeholders but not all.",
                fix="It needs {instruction}, {answer_a} and {answer_b}, or none of them.",
            )

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path.name, read_text(path).replace("\r\n", "\n").strip()).usable()

    def usable(self) -> Self:
        """Refuses a slot that would go unfilled. A stored run may hold one, and must still open."""
        refuse_slots(
            self.name,
            _PLACEHOLDER.sub("...", self.text),
            "The judge compares two answers: only {instruction}, {answer_a} and {answer_b} are "
            "filled, so a template that scores one answer cannot be tried here.",
        )
        return self

    @property
    def hash(self) -> str:
        return digest(self.text)[:12]

    @property
    def has_placeholders(self) -> bool:
        return _PLACEHOLDER.search(self.text) is not None

    def messages(self, prompt: str, first: str, second: str) -> tuple[str, str]:
        """The instructions and the question. One pass, so an answer cannot hold a placeholder."""
        parts = {"prompt": prompt, "first": first, "second": second}
        if not self.has_placeholders:
            return self.text, _LAYOUT.format_map(parts)
        return "", _PLACEHOLDER.sub(lambda found: parts[_PARTS[found["name"]]], self.text)
