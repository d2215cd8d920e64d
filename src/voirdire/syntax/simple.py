"""A grammar for a language of which only the comments and the keywords are known."""

import re

from voirdire.syntax.grammar import Grammar, words
from voirdire.syntax.tokens import Kind, Lexed, Token, scan

_AFTER_COMMENT = r"""[^\r\n]*)
    | (?P<STRING> "(?:[^"\\\r\n]|\\[^\r\n])*+"? | '(?:[^'\\\r\n]|\\[^\r\n])*+'? )
    | (?P<NUMBER> [0-9][\w.]*+ )
    | (?P<NAME> \w++ )
    | (?P<OPERATOR> [-=]> | <- | (?P<twice>[-+*/&|<>:.])(?P=twice) | [-+*/%&|^=!<>:~]= | [!-~] )
    | (?P<STRAY> \S )
"""


def simple_grammar(*, comment: str, keywords: str) -> Grammar:
    """Strings end with their line. `keywords` are all the words that the view may show."""
    known = words(keywords)
    pattern = re.compile(
        rf"(?P<LINE> (?:\A|(?<=[\r\n])) [ \t]* ) | (?P<COMMENT> {re.escape(comment)}"
        + _AFTER_COMMENT,
        re.VERBOSE,
    )

    def lex(text: str) -> Lexed:
        tokens = scan(pattern, known, text)
        code = [token for token in tokens if token.kind is not Kind.COMMENT]
        # A line with no code is no line.
        pairs = zip(code, [*code[1:], Token(Kind.LINE, "", 0, 0)], strict=False)
        live = [token for token, after in pairs if not token.kind is after.kind is Kind.LINE]
        return Lexed(live, [token for token in tokens if token.kind is Kind.COMMENT])

    return Grammar(lex=lex, keywords=known)
