"""An export, as a document."""

from collections.abc import Iterator

from voirdire.commands.export.command import ExportResult
from voirdire.render.document import Bullets, Document, Line

_MOST_NAMED = 10


def document(result: ExportResult) -> Document:
    written = [Line(f"Wrote {path}") for path in result.files]
    return Document("Export", [Bullets(list(_sentences(result))), *written])


def _sentences(result: ExportResult) -> Iterator[str]:
    yield f"Final marks: {result.final:,}."
    groups = {
        "Held for review, with their feedback": result.held,
        "Ungraded": result.ungraded,
        "Late, with no penalty applied": result.late,
    }
    if sheet := result.sheet:
        where = f"{sheet.platform.title()}'s {sheet.column!r}, out of {sheet.out_of:g}"
        yield f"Entered in {where}: {sheet.entered:,}."
        groups |= {
            "Earlier marks replaced": sheet.replaced,
            "In the copy, but may be skipped on import": sheet.may_be_skipped,
            "Left as they were": sheet.left_alone,
            "In the sheet, but not in the run": sheet.only_in_sheet,
            "In the run, but not in the sheet": sheet.only_in_run,
        }
    for title, names in groups.items():
        if names:
            more = "; --json lists the rest" * (len(names) > _MOST_NAMED)
            yield f"{title} ({len(names):,}): {'; '.join(names[:_MOST_NAMED])}{more}."
    yield from result.notices
