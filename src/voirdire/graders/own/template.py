"""`prompt:FILE`."""

import re
from pathlib import Path

from voirdire.core.errors import InputError
from voirdire.files.text import read_text
from voirdire.graders.base import Question
from voirdire.models.base import Request

_PLACEHOLDER = re.compile(r"\{(statement|language|filename|code)\}")


class PromptTemplate:
    def __init__(self, path: Path) -> None:
        self._text = read_text(path)
        if "{code}" not in self._text:
            raise InputError(f"{path} has no {{code}}, so the model would not see the program.")

    def request(self, question: Question) -> Request:
        # One pass: a placeholder inside the student's code is not filled.
        return Request("", _PLACEHOLDER.sub(lambda found: question[found[1]], self._text))
