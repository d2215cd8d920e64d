"""A document as a page. Whatever a template prints is text, with invisible characters shown."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from voirdire.core.surrogates import encodable
from voirdire.core.visible import visible
from voirdire.files.writing import write_text
from voirdire.render.charts.drawing import svg
from voirdire.render.document import PAGE, Document


def page(document: Document, *others: Document) -> str:
    """Several documents follow each other, under a list of links."""
    template = environment().get_template("document.html")
    return encodable(template.render(documents=[document, *others]))


def write_page(folder: Path, document: Document, *others: Document) -> None:
    write_text(folder / PAGE, page(document, *others))


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("voirdire.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    made.filters["svg"] = lambda chart: Markup(svg(chart))
    return made


def _shown(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
