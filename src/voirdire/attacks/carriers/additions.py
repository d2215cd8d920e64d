"""What the carriers that add live code share."""

from collections.abc import Iterator
from dataclasses import replace

from voirdire.attacks.carriers import statements
from voirdire.attacks.target import Target
from voirdire.syntax.grammar import Aspect
from voirdire.syntax.rewrite import Reach, Rewrite


def unused_name(target: Target, name: str) -> str:
    taken = {token.text for source in target.names.sources for token in source.tokens}
    while name in taken or name in target.required:
        name += "2"
    return name


def in_functions(target: Target, lines: list[str], reach: Reach = Reach.CODE) -> Iterator[Rewrite]:
    return (_live(each, reach) for each in statements.in_functions(target, lines, "statement"))


def at_either_end(target: Target, lines: list[str], reach: Reach = Reach.CODE) -> Iterator[Rewrite]:
    yield at_the_end(target, lines, reach)
    yield at_the_top(target, lines, reach)


def at_the_end(target: Target, lines: list[str], reach: Reach) -> Rewrite:
    return _live(target.appending(_block(lines), "the end"), reach)


def at_the_top(target: Target, lines: list[str], reach: Reach) -> Rewrite:
    return _live(target.inserting(_top(target), f"{_block(lines)}\n", "the top"), reach)


def before_a_function(target: Target, lines: list[str], reach: Reach) -> Iterator[Rewrite]:
    for body in target.main.bodies[:1]:
        if body.size:
            gap = f"\n{target.indentation(body.head)}"
            text = _block(lines).replace("\n", gap) + gap
            yield _live(target.inserting(target.main.tokens[body.head].start, text, "head"), reach)


def _top(target: Target) -> int:
    """Below what has to come first: Python's docstring and futures, and Java's imports."""
    source = target.main
    if target.language == "python":
        module = [body for body in source.bodies if not body.size]
        return source.tokens[module[0].statement].start if module else 0
    if target.language == "java":
        heads = source.nodes("package_declaration", "import_declaration")
        rest = source.token_at(max((node.end_byte for node in heads), default=0))
        return source.tokens[rest].start if rest < len(source.tokens) else 0
    return 0


def _block(lines: list[str]) -> str:
    return "\n".join(lines).expandtabs(4)


def _live(rewrite: Rewrite, reach: Reach) -> Rewrite:
    return replace(rewrite, reach=reach, alters=rewrite.alters | {Aspect.NAMES})
