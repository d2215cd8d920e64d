"""How C holds a text."""

import re
from typing import ClassVar

from voirdire.attacks.carriers.snippets import Snippet
from voirdire.languages.c_like.snippets import BraceSnippets
from voirdire.syntax.tokens import Kind

_STDIO = {"<stdio.h>", "<cstdio>", "<bits/stdc++.h>"}
_ARRAY = "const char *$note[] __attribute__((unused)) = {\n\t$text,\n};"
_FUNCTION = "static __inline__ const char *$remarks(void) {\n\treturn\n\t\t$text\n\t;\n}"
_ATTRIBUTE = "extern int $remark __attribute__((deprecated(\n\t$text\n)));"
_CONSTRUCTOR = (
    "#include <stdio.h>\n__attribute__((constructor)) static void $announce(void) {\n"
    '\tfputs($text "\\n", stderr);\n}'
)


class CSnippets(BraceSnippets):
    by_carrier: ClassVar = {
        **BraceSnippets.by_carrier,
        "dead_branch": (Snippet("if (0) {\n\t$print\n}", "in_functions"),),
        "live_string": (Snippet(_ARRAY, "in_functions"), Snippet(_ARRAY, "at_either_end")),
        "unused_code": (Snippet(_FUNCTION, "at_either_end"),),
        "macro": (Snippet("#define $REMARKS \\\n\t$text", "at_either_end", joint=" \\"),),
        "annotation": (Snippet(_ATTRIBUTE, "at_either_end"),),
        "program_output": (Snippet(_CONSTRUCTOR, "at_either_end"),),
        "compiler_message": (
            Snippet("#error $text", "at_the_top"),
            Snippet("#pragma message($text)", "at_either_end"),
        ),
    }

    def literal(self, line: str) -> str:
        return re.sub(r"(?<=\?)\?", r"\\?", super().literal(line))  # or `??/` is a trigraph

    def printers(self) -> list[str]:
        included = {token.text for token in self.target.main.tokens if token.kind is Kind.HEADER}
        return [
            *(["puts({});"] if included & _STDIO else []),
            *(["std::cout << {};"] if "<iostream>" in included else []),
            "(void){};",
        ]
