"""Where things are in each platform's sheet."""

from pathlib import Path

from voirdire.commands.export.gradebook import Gradebook
from voirdire.commands.export.platforms import blackboard, brightspace, canvas, moodle
from voirdire.files.sheets import folded, read_sheet

# The surest signs come first.
_PLATFORMS = (brightspace, blackboard, canvas, moodle)


def read_gradebook(path: Path, column: str | None) -> Gradebook:
    sheet = read_sheet(
        path,
        lambda cells: any(each.is_header(cells) for each in _PLATFORMS),
        "the columns of a Canvas, Blackboard or Brightspace gradebook, "
        "or of a Moodle grading worksheet",
    )
    if not sheet.rows:
        raise sheet.error(sheet.header, "no students follow the header")
    headings = list(map(folded, sheet.header.cells))
    platform = next(each for each in _PLATFORMS if each.is_header(headings))
    book: Gradebook = platform.read(sheet, column)
    return book
