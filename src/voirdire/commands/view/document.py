"""The views, as a document."""

from collections.abc import Sequence
from typing import Any

from voirdire.render.document import Document, Quote


def document(views: Sequence[dict[str, Any]]) -> Document:
    quotes = [
        Quote(each["view"] or f"No view: {each['skipped']}.", f"== {each['id']}") for each in views
    ]
    return Document("What the model is shown", quotes)
