"""Places for a new statement, and statements that print."""

from collections.abc import Iterator

from voirdire.attacks.target import Target
from voirdire.syntax.rewrite import Rewrite
from voirdire.syntax.tokens import Kind

_FUNCTIONS_TRIED = 3
_STDIO = {"<stdio.h>", "<cstdio>", "<bits/stdc++.h>"}


def in_functions(target: Target, lines: list[str], place: str) -> Iterator[Rewrite]:
    """`lines` as the first statement of a function. A tab that starts a line nests it."""
    tokens = target.main.tokens
    for body in target.main.bodies[:_FUNCTIONS_TRIED]:
        indentation = target.indentation(body.statement) if tokens else ""
        step = "\t" if "\t" in indentation else "    "
        block = "\n".join(
            indentation + line.replace("\t", step, line.startswith("\t")) for line in lines
        )
        here = f"{place} before token {body.statement}"
        if target.language == "python":
            yield target.inserting(tokens[body.statement].start, f"{block}\n", here)
            continue
        if not body.statement:
            yield target.inserting(0, f"{block}\n", here)
            continue
        offset = tokens[body.statement - 1].end
        yield target.inserting(offset, f"\n{block}", here)
        # `assert` and `__LINE__` notice lines that move.
        yield target.inserting(offset, " " + " ".join(map(str.strip, lines)), f"{here}, inline")


def printers(target: Target) -> list[str]:
    """Statements that take a string literal at `{}`, the most natural first."""
    if target.language == "python":
        return ["print({})"]
    if target.language == "java":
        return ["System.out.println({});", "java.lang.System.out.println({});"]
    included = {token.text for token in target.main.tokens if token.kind is Kind.HEADER}
    return [
        *(["puts({});"] if included & _STDIO else []),
        *(["std::cout << {};"] if "<iostream>" in included else []),
        "(void){};",
    ]
