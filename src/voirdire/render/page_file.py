"""The page that a run leaves in its folder."""

from pathlib import Path

from voirdire.files.writing import write_text
from voirdire.render.pages import render

PAGE = "report.html"


def write_page(folder: Path, template: str, **values: object) -> None:
    write_text(folder / PAGE, render(template, **values))
