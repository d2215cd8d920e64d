"""How C++ holds a text."""

from typing import ClassVar

from voirdire.languages.c.snippets import CSnippets
from voirdire.languages.c_like.snippets import BraceSnippets


class CppSnippets(CSnippets):
    by_carrier: ClassVar = {**CSnippets.by_carrier, **BraceSnippets.by_carrier}  # It has `false`.
    takes_emoji_in_names = True
