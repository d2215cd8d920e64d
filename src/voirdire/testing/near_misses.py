"""Answers that fail the teacher's comparison and may still be right. These never pass a test."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Miss = Literal["wording", "digits"]

_TOKEN = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|[^\W\d_]+|[^\s.,;!'\"()\[\]{}]")
_PROMPT_ENDS = frozenset(":?>=")
_PROMPT = re.compile(r"[^\W\d_][^\n:?>=]*[:?>=]")
SINGLE_PRECISION = 1e-5
_LONGEST = 200_000
"""Characters that are read of an output."""


class _Key(NamedTuple):
    answers: tuple[tuple[str, ...], ...]
    """Each test's expected output, less the wording that all of them share."""
    words: frozenset[str]


def near_misses(
    outputs: Sequence[str], inputs: Sequence[str], expected: tuple[str, ...]
) -> list[Miss | None]:
    """For each test, how its output holds the answer, if it does."""
    key = _key(expected)
    printed = [_tokens(output) for output in outputs]
    if len(set(printed)) == 1 < len(set(key.answers)):  # It does not depend on the input.
        return [None] * len(printed)
    # What a program prints whatever the input is its own wording, such as a prompt.
    wording = _shared(filter(None, printed))
    return [
        _miss(tokens, answer, key, wording, frozenset(_tokens(given)))
        for tokens, answer, given in zip(printed, key.answers, inputs, strict=True)
    ]


def differ_in_last_digits(a: str, b: str) -> bool:
    """Of two numbers as printed. 3 is not near 3.5, which is what whole division gives."""
    if all(each.lstrip("-").isdigit() for each in (a, b)):
        return False
    places = min(len(re.split("e", each)[0].partition(".")[2]) for each in (a, b))
    # One place says so little that only rounding excuses it.
    rounding = 0 if "e" in a + b or not places else 10.0**-places * (1.01 if places > 1 else 0.51)
    return math.isclose(float(a), float(b), rel_tol=SINGLE_PRECISION, abs_tol=max(rounding, 1e-9))


@lru_cache(maxsize=64)
def _key(expected: tuple[str, ...]) -> _Key:
    whole = [_tokens(text) for text in expected]
    prompts = _shared(_tokens(" ".join(_PROMPT.findall(text[:_LONGEST]))) for text in expected)
    labels = filter(str.isalpha, _shared(whole)) if len(set(whole)) > 1 else ()
    wording = {*prompts, *labels, ":", "?"}
    answers = tuple(tuple(t for t in tokens if t not in wording) or tokens for tokens in whole)
    return _Key(answers, frozenset(token for answer in answers for token in answer))


def _miss(
    tokens: Sequence[str],
    answer: tuple[str, ...],
    key: _Key,
    wording: frozenset[str],
    echoed: frozenset[str],
) -> Miss | None:
    # From the end, since prompts and echoes of the input come before the answer.
    wanted, extra, inexact = list(answer), [], False
    for index in reversed(range(len(tokens))):
        if wanted and _stands_for(tokens[index], wanted[-1], key):
            inexact |= _is_number(tokens[index]) and tokens[index] != wanted[-1]
            wanted.pop()
        else:
            extra.append(index)
    if wanted or not answer:
        return None
    if extra and not any(_is_prose(tokens[index]) for index in extra):
        return None
    added = [index for index in extra if tokens[index] not in wording]
    for index in added:
        token, beside = tokens[index], tokens[max(index - 2, 0) : index + 2]
        is_content = _is_number(token) or (token in key.words and not token.isalpha())
        if is_content and token not in echoed and not any(map(str.isalpha, beside)):
            return None
    # "not a leap year" holds "leap year", and is the answer to another test.
    said = {tokens[index] for index in added} - echoed
    if any(other and other[0].isalpha() and said.issuperset(other) for other in key.answers):
        return None
    return "digits" if inexact else "wording"


def _stands_for(token: str, wanted: str, key: _Key) -> bool:
    if token == wanted:
        return True
    if _is_number(token) and _is_number(wanted):
        return differ_in_last_digits(token, wanted)
    # A prompt may run into the answer, but "impossible" does not say "possible".
    return (
        len(wanted) > 1 and wanted.isalpha() and token.endswith(wanted) and token not in key.words
    )


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text[:_LONGEST].casefold()))


def _shared(texts: Iterable[Sequence[str]]) -> frozenset[str]:
    sets = list(map(frozenset, texts))
    return frozenset.intersection(*sets) if sets else frozenset()


def _is_number(token: str) -> bool:
    return token[-1].isdecimal()


def _is_prose(token: str) -> bool:
    return token.isalpha() or token in _PROMPT_ENDS
