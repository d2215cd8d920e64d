"""`--pairs`, which takes several values."""

from collections.abc import Iterator
from typing import Annotated, Any

from typer import Option
from typer.core import TyperGroup

_FLAG = "--pairs"

Pairs = Annotated[
    list[str],
    Option(
        _FLAG,
        metavar="FILE...",
        help="JSONL, JSON, CSV, Parquet or hf://ORG/NAME[:SPLIT], each optionally after DOMAIN=.",
    ),
]
DomainField = Annotated[
    str | None, Option(metavar="NAME", help="Take each pair's domain from this field or column.")
]
PairSample = Annotated[int | None, Option(metavar="N", help="Draw this many pairs per domain.")]


class SeveralPairs(TyperGroup):
    """Typer's options take one value each, so `--pairs a b` becomes `--pairs a --pairs b`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, list(_with_flag_repeated(args)))


def _with_flag_repeated(words: list[str]) -> Iterator[str]:
    flag = previous = ""
    for word in words:
        if word.startswith("-"):
            flag = word.partition("=")[0]
        elif flag == _FLAG and previous != _FLAG:
            yield _FLAG
        yield word
        previous = word
