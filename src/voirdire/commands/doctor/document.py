"""What works on this machine, as a document."""

from collections.abc import Sequence

import voirdire
from voirdire.commands.doctor.command import Checkup
from voirdire.render.document import Document, Table, Text


def document(checkups: Sequence[Checkup]) -> Document:
    title = f"voirdire {voirdire.__version__}"
    table = Table((title, "", "State", ""), list(map(_row, checkups)))
    return Document(title, [table, Text("No model was contacted.", "faint")])


def _row(checkup: Checkup) -> tuple[str | Text, ...]:
    if checkup.problem:
        return checkup.area, checkup.name, Text("unavailable", "doubtful"), checkup.problem
    state = "set up" if checkup.area == "model" else "ready"
    return checkup.area, checkup.name, Text(state, "good"), ""
