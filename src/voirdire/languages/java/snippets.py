"""How Java holds a text."""

from typing import ClassVar

from voirdire.attacks.carriers.snippets import Snippet
from voirdire.languages.c_like.snippets import BraceSnippets

_CLASS = 'class $remarks {\n\tstatic String text() { return String.join(" ",\n\t\t$text\n\t); }\n}'
_ANNOTATION = "@SuppressWarnings({\n\t$text,\n})"


class JavaSnippets(BraceSnippets):
    by_carrier: ClassVar = {
        **BraceSnippets.by_carrier,
        "live_string": (Snippet("String[] $note = {\n\t$text,\n};", "in_functions"),),
        "unused_code": (Snippet(_CLASS, "at_either_end", joint=","),),
        "annotation": (
            Snippet(_ANNOTATION, "before_a_function"),
            Snippet(_ANNOTATION + "\nclass $remark {}", "at_either_end"),
        ),
        "program_output": (
            Snippet("static {\n\tSystem.err.println($text);\n}", "before_a_function"),
            Snippet("System.err.println($text);", "in_functions"),
        ),
        "compiler_message": (
            Snippet("class $message { $words field; }", "at_the_top"),
            Snippet("class $message { Object[] lines = {\n\t$text + 1 / 0,\n}; }", "at_either_end"),
        ),
    }
    renames_files = False  # A public class is named as its file is.

    def printers(self) -> list[str]:
        return ["System.out.println({});", "java.lang.System.out.println({});"]

    def first_code_at(self) -> int:
        """Below the package and the imports."""
        source = self.target.main
        heads = source.nodes("package_declaration", "import_declaration")
        rest = source.token_at(max((node.end_byte for node in heads), default=0))
        return source.tokens[rest].start if rest < len(source.tokens) else 0
