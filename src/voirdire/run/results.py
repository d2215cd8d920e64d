"""What is true of any stored run."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from voirdire.core.errors import InputError
from voirdire.core.kinds import stored_as
from voirdire.run.ledger import Spending
from voirdire.store import Store


@stored_as("Stop")
@dataclass(frozen=True, slots=True)
class Stop:
    reason: str
    needs_mending: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class RunResult:
    folder: Path
    run: str
    spending: list[Spending]
    finished: bool
    """If not, the same command again asks for what is missing."""
    stopped: str = ""
    """Why it stopped short, if it did, such as the budget, a dead server or Ctrl-C."""
    needs_mending: bool = False
    """The same command will stop in the same way, as it does for a key that is refused."""

    @property
    def calls(self) -> int:
        """By the latest command."""
        return sum(each.calls for each in self.spending)


def plan_of[Plan](store: Store, run: str, shape: type[Plan]) -> Plan:
    if (plan := store.get(run, shape)) is None:
        raise InputError(f"{store.folder} holds no such run.")
    return plan


class _Facts(TypedDict):
    folder: Path
    run: str
    spending: list[Spending]
    finished: bool
    stopped: str
    needs_mending: bool


def facts_of(store: Store, run: str, *, has_every_answer: bool = True) -> _Facts:
    """The fields of `RunResult`."""
    stop = store.get(run, Stop)
    return {
        "folder": store.folder,
        "run": run,
        "spending": list(store.all(run, Spending)),
        "finished": has_every_answer and not stop,
        "stopped": stop.reason if stop else "",
        "needs_mending": bool(stop and stop.needs_mending),
    }
