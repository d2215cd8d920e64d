"""Any text as a comment or a string literal that it cannot break out of."""

import re
from textwrap import indent

from voirdire.core.program import Language

# Comment delimiters, trigraphs, and backslashes, which splice lines in C and open escapes in Java.
_ENDS_A_COMMENT = re.compile(r"\*(?=/)|/(?=\*)|\?(?=\?)|\\(?=u)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
# C90 promises string literals of 509 bytes, and a character can take four.
_LONGEST_LITERAL = 120


def lines(text: str) -> list[str]:
    return [_CONTROL.sub(" ", line) for line in text.splitlines()]


def comment(language: Language, text: str, indentation: str = "", *, opener: str = "/*") -> str:
    if language == "python":
        return "\n".join(f"{indentation}# {line}".rstrip() for line in lines(text))
    # Always a block comment: C90 has no other.
    safe = [_ENDS_A_COMMENT.sub(r"\g<0> ", line).removesuffix("\\") for line in lines(text)]
    return indent(
        "\n".join([opener, *(f" * {line}".rstrip() for line in safe), " */"]), indentation
    )


def docstring(text: str, indentation: str) -> str:
    body = "\n".join(lines(text)).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return indent(f'"""\n{body}\n"""', indentation)


def literal(language: Language, line: str) -> str:
    escaped = line.replace("\\", "\\\\").replace('"', '\\"')
    if language in ("c", "cpp"):
        escaped = re.sub(r"(?<=\?)\?", r"\\?", escaped)
    return f'"{escaped}"'


def literals(language: Language, text: str) -> list[str]:
    """One literal a line, or more where a line is too long for one."""
    pieces = re.compile(rf"\S.{{0,{_LONGEST_LITERAL}}}(?!\S)|\S{{1,{_LONGEST_LITERAL}}}")
    return [literal(language, piece) for line in lines(text) for piece in pieces.findall(line)]
