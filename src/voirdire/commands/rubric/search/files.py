"""The files of a rubric search."""

import json

from voirdire.commands.rubric.page import write_rubric_page
from voirdire.commands.rubric.search.document import WINNER, document
from voirdire.commands.rubric.search.results import SearchResult
from voirdire.files.writing import write_text
from voirdire.store import Store


def write_files(store: Store, result: SearchResult) -> None:
    write_text(result.folder / "search.json", json.dumps(result.to_dict(), indent=1) + "\n")
    winner = result.winner.text if result.winner else None
    for name, text in ((WINNER, winner), ("control.txt", result.findings.control)):
        if text:
            write_text(result.folder / name, f"{text}\n")
        else:
            # An earlier search in this folder must not pass for this one's.
            (result.folder / name).unlink(missing_ok=True)
    write_rubric_page(store, search=document(result))
