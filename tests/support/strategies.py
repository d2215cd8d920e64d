"""Hypothesis strategies."""

from hypothesis import strategies as st

_PIECES = [
    *"(){}[];:,.=+*<>#@\\'\"\n\t ",
    *["\r\n", "\n    ", "/*", "*/", "//", '"""', "'''", 'f"', 'R"(', ')"', "\\u000a", "??/", "::"],
    *["#define ", "#if 0\n", "#else\n", "#endif\n", "#include <", "if (0) ", "if False:", "else "],
    *["int ", "def ", "class ", "struct ", "for ", "import ", "lambda ", "return ", "print", "0"],
    *[
        "x",
        "count",
        "size",
        "main",
        "é",
        "\u202e",
        "\x00",
        "\x0c",
        "🎉",
        "int main() {",
        "def f(a):",
    ],
]

soup = st.lists(st.sampled_from(_PIECES), max_size=40).map("".join)
"""Text made of the pieces that lexers get wrong."""
