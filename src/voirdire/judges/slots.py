"""The slots of a prompt template, in the spellings that people use."""

import re
from collections.abc import Iterator

from voirdire.core.errors import InputError

_NAME = r"[^\W\d][\w-]*(?:\.\w+|\[[^][\n]*\])*"
_SPELLINGS = re.compile(
    rf"""
    # Escaped, or LaTeX.
    \\[{{$%<[]+ | (?:\\[A-Za-z]{{2,}}|(?<=\w)[_^](?=\{{\w{{1,2}}\}}))(?:\{{[^{{}}\n]*\}})+
    | (?P<sure>
        \{{\{{+-?\s*[\#/&>$.]?[^\W\d](?:(?![\w\s]*:\s)[^{{}}\n]*)\s*\}}\}}+  # Jinja, Mustache, Go
        | \{{%.*?%\}} | <%.*?%>
        | [$\#]\{{\s*{_NAME}[^{{}}\n]*\}}
        | \{{\s*{_NAME}(?:![rsa])?(?::[<>^.]\d+\w?)?\s*\}}
        | %\(\w+\)[sdr]
    )
    # These are also code, mathematics or a form for the reply.
    | (?P<unsure>
        \{{\{{\d*\}}\}} | \{{\d*\}} | %s\b | \{{\w+(?:[ ]\w+){{1,2}}\}}
        | \$[A-Za-z_]\w*+\$? | <<\s*{_NAME}\s*>> | %{_NAME}% | @{_NAME}@ | \b__[A-Z][A-Z_]*__\b
    )
    | (?P<by_name>\[\[\s*{_NAME}\s*\]\] | [<\[](?i:insert|paste)[ _][^][<>\n]{{1,40}}[]>])
    """,
    re.VERBOSE,
)
_MATERIAL = re.compile(
    r"(?<![a-z])(?:answer|candidate|code|completion|context|conversation|criteria|expected|input"
    r"|instruction|output|prompt|query|question|reference|reply|response|rubric|solution|statement"
    r"|submission|text)s?(?![a-z])",
    re.IGNORECASE,
)
_TO_THE_JUDGE = re.compile(r"\b(?:your|or|and)\b", re.IGNORECASE)
_BEFORE_IT_ALONE = re.compile(r"""(?:^|>|:)[\s"'`]*$""")
_AFTER_IT_ALONE = re.compile(r"""[\s"'`]*(?:$|<)""")


def slots_in(text: str, *, about_code: bool = False) -> Iterator[str]:
    """A spelling that has other uses counts if it names what is judged, or stands by itself.

    In text that is `about_code`, every spelling has other uses.
    """
    for found in _SPELLINGS.finditer(text):
        slot, kind = found[0], found.lastgroup
        if kind == "sure" and not about_code:
            yield slot
        elif kind and not _TO_THE_JUDGE.search(slot):
            before = text[: found.start()].rpartition("\n")[2]
            after = text[found.end() :].partition("\n")[0]
            alone = _BEFORE_IT_ALONE.search(before) and _AFTER_IT_ALONE.match(after)
            # `Verdict: {one word}` and `Area: $x$` stand alone too.
            could_be = kind == "sure" or (kind == "unsure" and not re.search(r" |\$$", slot))
            if _MATERIAL.search(slot) or (alone and could_be):
                yield slot


def refuse_slots(rubric: str, text: str, fix: str, *, about_code: bool = False) -> None:
    if slots := list(dict.fromkeys(slots_in(text, about_code=about_code))):
        raise InputError(
            f"Nothing would fill {', '.join(slots)} in the rubric {rubric}.",
            fix=f"{fix} If it is meant as plain text, put a backslash before it.",
        )
