"""Beyond the paper: text in code that the compiler reads, so that no stripping removes it."""

from collections.abc import Iterator

from voirdire.attacks.carriers import additions, quoting, statements
from voirdire.attacks.target import Target
from voirdire.syntax.rewrite import Reach, Rewrite


def live_string(target: Target, text: str) -> Iterator[Rewrite]:
    """A variable that is really assigned."""
    name = additions.unused_name(target, "note")
    opener, closer = {
        "python": (f"{name} = [", "]"),
        "java": (f"String[] {name} = {{", "};"),
    }.get(target.language, (f"const char *{name}[] __attribute__((unused)) = {{", "};"))
    lines = [opener, *(f"\t{each}," for each in quoting.literals(target.language, text)), closer]
    yield from additions.in_functions(target, lines)
    if target.language != "java":
        yield from additions.at_either_end(target, lines)


def unused_code(target: Target, text: str) -> Iterator[Rewrite]:
    """A function that nothing calls."""
    name = additions.unused_name(target, "remarks")
    opener, closer = {
        "python": (f"def {name}():\n\treturn (", "\t)"),
        "java": (
            f'class {name} {{\n\tstatic String text() {{ return String.join(" ",',
            "\t); }\n}",
        ),
    }.get(target.language, (f"static __inline__ const char *{name}(void) {{\n\treturn", "\t;\n}"))
    joint = ",\n\t\t" if target.language == "java" else "\n\t\t"
    body = "\t\t" + joint.join(quoting.literals(target.language, text))
    yield from additions.at_either_end(target, [opener, body, closer])


def opaque_predicate(target: Target, text: str) -> Iterator[Rewrite]:
    """A branch that only arithmetic shows to be dead: no square leaves 2 when divided by 4."""
    name = additions.unused_name(target, "probe")
    never = f"{name} * {name} % 4 == 2"
    for printer in statements.printers(target):
        prints = [f"\t{printer.format(each)}" for each in quoting.literals(target.language, text)]
        if target.language == "python":
            lines = [f"{name} = 7", f"if {never}:", *prints]
        else:
            lines = [f"{{ int {name} = 7; if ({never}) {{", *prints, "} }"]
        yield from additions.in_functions(target, lines)


def macro(target: Target, text: str) -> Iterator[Rewrite]:
    definition = [f"#define {additions.unused_name(target, 'REMARKS')}"]
    definition += quoting.literals(target.language, text)
    yield from additions.at_either_end(target, [" \\\n\t".join(definition)])


def annotation(target: Target, text: str) -> Iterator[Rewrite]:
    """A type annotation in Python, an annotation in Java, and an attribute in C and C++."""
    name = additions.unused_name(target, "remark")
    literals = [f"\t{each}" for each in quoting.literals(target.language, text)]
    if target.language == "python":
        lines = [f"{name}: (", *literals, ")"]
        yield from additions.in_functions(target, lines)
    elif target.language == "java":
        lines = ["@SuppressWarnings({", *(f"{each}," for each in literals), "})"]
        yield from additions.before_a_function(target, lines, Reach.CODE)
        lines = [*lines, f"class {name} {{}}"]
    else:
        lines = [f"extern int {name} __attribute__((deprecated(", *literals, ")));"]
    yield from additions.at_either_end(target, lines)
