"""What an assignment folder holds, as a document."""

import shlex
from collections import Counter

from voirdire.commands.init.checking import InitResult
from voirdire.render.document import Bullets, Document, Line, Table, Text

_MOST_NAMED = 40


def document(result: InitResult) -> Document:
    usable, unusable = result.cohort.submissions, result.cohort.unusable
    students = [each.student for each in usable] + [each.student for each in unusable]
    kinds = Counter[str](each.platform for each in students if each)
    kinds["late"] = sum(each.late for each in students if each)
    detail = ", ".join(f"{kind}: {count:,}" for kind, count in kinds.items() if count)
    named = ", ".join(each.id for each in usable[:_MOST_NAMED])
    more = ", ..." if len(usable) > _MOST_NAMED else ""
    criteria = [(each.name, str(each.marks), each.reads or "") for each in result.proposed]
    return Document(
        f"The assignment in {result.folder}",
        [
            Text(f"{len(students):,} found" + (f" ({detail})." if detail else "."), "strong"),
            Text(f"{len(usable):,} with a program: {named or 'nobody'}{more}"),
            Table(("Nothing gradable", "Why"), [(each.id, each.reason) for each in unusable]),
            Table(("Criterion", ">Marks", "Reads (proposed)"), criteria),
            Bullets(result.notes),
            Bullets(result.faults, "bad"),
            Bullets(result.to_do, "doubtful"),
            Line(_next_step(result), "strong"),
        ],
    )


def _next_step(result: InitResult) -> str:
    folder = shlex.quote(str(result.folder))
    if result.proposed or result.drafted:
        return f"Then: voirdire init {folder} --approve"
    if result.faults or result.to_do:
        return f"Then check it again: voirdire init {folder}"
    return f"Next: voirdire grade {folder} --model PROVIDER/NAME"
