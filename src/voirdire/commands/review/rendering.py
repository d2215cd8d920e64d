"""The page's templates, under the same rules as the reports'."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Number, String, is_token_subtype

from voirdire.languages import LANGUAGES
from voirdire.render.page import environment as reports_environment

_STYLES = {Comment.Preproc: "keyword", Comment: "comment", Keyword: "keyword"}
_STYLES |= {String: "string", Number: "number"}
_MOST_HIGHLIGHTED = 20_000  # characters: more would keep the teacher waiting


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values, highlighted=highlighted)


def highlighted(text: str, language: str) -> list[list[tuple[str, str]]]:
    """Each line's pieces, with their styles. They are still text, for the template to escape."""
    known = LANGUAGES.get(language) if len(text) <= _MOST_HIGHLIGHTED else None
    lexer = get_lexer_by_name(known.highlighter if known else "text", stripnl=False)
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, token in lexer.get_tokens(text):
        style = next(
            (style for family, style in _STYLES.items() if is_token_subtype(kind, family)), ""
        )
        first, *others = token.split("\n")
        lines[-1].append((style, first))
        lines += ([(style, piece)] for piece in others)
    return lines[:-1]


@cache
def _environment() -> Environment:
    loaders = [PackageLoader("voirdire.commands.review"), PackageLoader("voirdire.render")]
    return reports_environment().overlay(loader=ChoiceLoader(loaders))
