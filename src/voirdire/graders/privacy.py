"""Taking a student's identity out of what is sent to a grader, and leaving the program's meaning.

Comments and docstrings lose any part of the name. Code loses only what can be nothing but the
student's: Max may call `max`, and an id may happen to be a constant.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count, takewhile
from pathlib import PurePosixPath

from voirdire.core.assignment import Assignment, Student
from voirdire.core.program import File, Program
from voirdire.graders.mentions import Finder, Identifier, Mention
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.rewrite import Edit, edited
from voirdire.syntax.source import Source, source_of
from voirdire.syntax.tokens import Kind, Token, text_at

_STAND_IN = "STUDENT"
_SIGNED = (
    r"author(?!i)|copyright|©|credits|maintainer|matric|student[\W_]*(?:name|id|n[ou])"
    r"|(?:written|made|created|coded|submitted) by|^\W*by\b"
)
_SIGNED_CODE = re.compile(_SIGNED, re.IGNORECASE | re.MULTILINE)
_SIGNED_PROSE = re.compile(rf"{_SIGNED}|^\W*(?:name|student)\b", re.IGNORECASE)
_OPENING = re.compile(r"""(?:\w*["'])?""")
_STRINGS = (Kind.STRING, Kind.TEXT, Kind.QUOTE)
_WORDS = (Kind.NAME, Kind.KEYWORD)
_NEAR_TOKENS = 40
_NEAR_CHARACTERS = 100
"""How far around a mention its context reaches."""


def anonymised(
    program: Program, student: Student | None, assignment: Assignment | None = None
) -> Program:
    """What the `assignment` itself says stays in the code, since the task may ask for it."""
    if student is None:
        return program
    find = Finder(student)
    if not any(find(file.name) or find(file.text) for file in program.files):
        return program
    return _Anonymiser(program, find, assignment).result()


class _Anonymiser:
    def __init__(self, program: Program, find: Finder, assignment: Assignment | None) -> None:
        self._language = program.language
        self._find = find
        self._assignment = assignment
        self._sources = [source_of(program.language, file) for file in program.files]
        self._words = Counter(
            token.text for each in self._sources for token in each.tokens if token.kind in _WORDS
        )
        self._file_words = {
            part.partition(".")[0] for file in program.files for part in file.name.split("/")
        }
        taken = set(re.findall(rf"{_STAND_IN}\d*", program.listing))
        numbered = (f"{_STAND_IN}{number if number > 1 else ''}" for number in count(1))
        self._unused = (each for each in numbered if each not in taken)
        self._stand_ins: dict[str, str] = {}
        self._renamed = {word: self._new_name(word) for word in self._own_names()}

    def result(self) -> Program:
        files = (
            File(self._path(source.file.name), edited(source.file, self._edits(source)).text)
            for source in self._sources
        )
        return Program(self._language, tuple(files))

    def _own_names(self) -> list[str]:
        """A name that only ever follows a dot may be a library's."""
        bare = {
            token.text
            for source in self._sources
            for at, token in enumerate(source.tokens)
            if token.kind is Kind.NAME
            and (
                text_at(source.tokens, at - 1) not in source.grammar.accessors
                or text_at(source.tokens, at - 2) in ("self", "this")
                or token.text in self._file_words
            )
        }
        return [word for word in self._words if word in bare and self._find(word)]

    def _new_name(self, word: str) -> str:
        def goes(mention: Mention) -> bool:
            is_telling = mention.of is not Identifier.PART or word in self._file_words
            return is_telling and not mention.is_ordinary and not self._is_the_courses(word)

        return self._without(word, goes, distinct=True)

    def _path(self, path: str) -> str:
        """A file that the code names, as a module or a class, is renamed only with it."""
        parts = []
        for part in path.split("/"):
            stem, dot, suffix = part.partition(".")
            if stem in self._words:
                part = self._renamed.get(stem, stem) + dot + suffix
            elif self._find(part) and not self._is_the_courses(part):
                stem, dot, suffix = part.rpartition(".") if dot else (part, "", "")
                part = self._without(stem, lambda _: True, distinct=True) + dot + suffix
            parts.append(part)
        return "/".join(parts)

    def _edits(self, source: Source) -> Iterator[Edit]:
        text, tokens = source.file.text, source.tokens
        for token in source.inert:
            if token.kind in (Kind.COMMENT, Kind.NAME, Kind.NUMBER, *_STRINGS):
                yield Edit(token.start, token.end, self._prose(text[token.start : token.end]))
        for at, token in enumerate(tokens):
            old = new = text[token.start : token.end]
            if token.kind is Kind.NAME:
                new = self._renamed.get(old, old)
            elif token.kind is Kind.HEADER:
                if PurePosixPath(old[1:-1]).name.partition(".")[0] in self._file_words:
                    new = old[0] + self._path(old[1:-1]) + old[-1]
            elif token.kind is Kind.NUMBER and self._is_idle_id(tokens, at):
                new = "0"
            elif token.kind in (Kind.STRING, Kind.TEXT) and self._find(old):
                new = self._string(old, *_statement(tokens, at))
            if new != old:
                yield Edit(token.start, token.end, new)

    def _prose(self, text: str) -> str:
        def goes(mention: Mention) -> bool:
            if _SIGNED_PROSE.search(re.split(r"[\r\n]", _before(text, mention))[-1]):
                return True
            # It may speak of the code, or hold a doctest.
            word = _word_around(text, mention)
            if word in self._words and self._renamed.get(word, word) == word:
                return False
            is_common = mention.is_ordinary or len(mention.text) <= 2
            return mention.of is not Identifier.PART or not (is_common and mention.text.islower())

        return self._without(text, goes)

    def _string(self, text: str, before: Sequence[Token], after: Sequence[Token]) -> str:
        """What the program prints or compares is part of its meaning, unless it is a signature."""
        if Aspect.DOCSTRINGS in self._sources[0].grammar.reflection and _is_docstring(
            before, after
        ):
            return self._prose(text)
        if self._is_the_courses(text.strip("\"'")):
            return text
        lead = " ".join(token.text for token in before)

        def is_name(mention: Mention) -> bool:
            is_whole = mention.of is Identifier.WHOLE and not mention.is_ordinary
            return is_whole and not self._is_the_courses(mention.text)

        is_named = any(map(is_name, self._find(text)))

        def goes(mention: Mention) -> bool:
            is_signed = _SIGNED_CODE.search(f"{lead}\n{_before(text, mention)}")
            return (
                bool(is_signed)
                or is_name(mention)
                or (is_named and mention.of is Identifier.NUMBER)
            )

        return self._without(text, goes)

    def _is_idle_id(self, tokens: Sequence[Token], at: int) -> bool:
        """As `student_id = 482913`, where nothing reads `student_id`."""
        name = text_at(tokens, at - 2 if text_at(tokens, at - 1) == "=" else at - 1)
        number = tokens[at].text
        return (
            self._words[name] == 1
            and bool(_SIGNED_CODE.search(name))
            and [each.text for each in self._find(number)] == [number]
        )

    def _without(
        self, text: str, goes: Callable[[Mention], bool], *, distinct: bool = False
    ) -> str:
        """With `distinct`, as for names in code, no two spellings become one."""
        opening = _OPENING.match(text)
        edits = []
        for mention in self._find(text):
            if opening and mention.start >= opening.end() and goes(mention):
                if distinct and mention.text not in self._stand_ins:
                    self._stand_ins[mention.text] = next(self._unused)
                edits.append(Edit(*mention[:2], self._stand_ins.get(mention.text, _STAND_IN)))
        return edited(File("", text), edits).text

    def _is_the_courses(self, text: str) -> bool:
        return text in self._course and bool(re.search(rf"\b{re.escape(text)}\b", self._course))

    @cached_property
    def _course(self) -> str:
        task = self._assignment
        said = task and (task.statement, task.prelude, task.tests, task.starter)
        return re.sub(r"\\[nrt]", " ", repr(said or ""))


def _before(text: str, mention: Mention) -> str:
    return text[max(0, mention.start - _NEAR_CHARACTERS) : mention.start]


def _word_around(text: str, mention: Mention) -> str:
    after = text[mention.end : mention.end + _NEAR_CHARACTERS]
    return re.split(r"\W", _before(text, mention))[-1] + mention.text + re.split(r"\W", after)[0]


def _statement(tokens: Sequence[Token], at: int) -> tuple[list[Token], list[Token]]:
    """What comes before a token in its statement, and what comes after."""

    def goes_on(token: Token) -> bool:
        return token.kind not in (Kind.LINE, Kind.DIRECTIVE_END) and token.text != ";"

    before = takewhile(goes_on, reversed(tokens[max(0, at - _NEAR_TOKENS) : at]))
    return [*before][::-1], [*takewhile(goes_on, tokens[at + 1 : at + _NEAR_TOKENS])]


def _is_docstring(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """One that the lexer keeps: in brackets, an f-string, or on the line of its `def`."""
    head, tail = (
        [token.text for token in side if token.kind not in _STRINGS and token.text not in "()"]
        for side in (before, after)
    )
    return not tail and (not head or (head[0] in ("def", "class", "async") and head[-1] == ":"))
