"""The edits that have been checked in a folder."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from voirdire.commands.rubric.check.records import CheckPlan, GateVerdict
from voirdire.core.kinds import stored_as
from voirdire.store import Store

_EVERY_RUN = "history"


@stored_as("Checked")
@dataclass(frozen=True, slots=True)
class PastCheck:
    when: str = field(compare=False)
    run: str
    old: str
    old_hash: str
    new: str
    new_hash: str
    model: str
    verdict: GateVerdict


def read_history(store: Store) -> tuple[PastCheck, ...]:
    """Oldest first."""
    return tuple(store.all(_EVERY_RUN, PastCheck))


def add_to_history(store: Store, run: str, session: CheckPlan, verdict: GateVerdict) -> None:
    """Unless it only repeats the latest entry."""
    when, old, new = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", session.old, session.new
    entry = PastCheck(when, run, old.name, old.hash, new.name, new.hash, session.model, verdict)
    earlier = read_history(store)
    if earlier[-1:] != (entry,):
        store.put(_EVERY_RUN, [((f"{len(earlier):09}",), entry)])
