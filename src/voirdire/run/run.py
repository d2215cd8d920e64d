"""What the parts of one run share."""

from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from typing import Any, cast

from voirdire.core.budget import Budget
from voirdire.core.errors import VoirdireError
from voirdire.core.progress import Progress
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.run.ledger import Ledger
from voirdire.store import Store, digest


class Run:
    def __init__(
        self,
        command: str,
        store: Store,
        budget: Budget,
        progress: Progress,
        scheduler: str | None,
    ) -> None:
        self.command = command
        self.store = store
        self.progress = progress
        self.scheduler = scheduler
        """The address of a cluster for heavy work."""
        self.is_dry = budget.dry_run
        """Its calls are counted and not made, and it stores no record."""
        self.id = ""
        """Empty until it has begun."""
        self.stopped_by: VoirdireError | None = None
        self.keeps_earlier_results = False
        """If so, a failure loses nothing, and the folder need not go back to the run before."""
        self.ledger = Ledger(store, budget, progress)
        self.resources = AsyncExitStack()
        """Closed when the run ends."""
        self._opened: dict[Callable[[Run], Any], object] = {}
        self.askers: list[Asker] = []
        """One for each model that the user named."""

    def asker(self, model: Model) -> Asker:
        self.resources.push_async_callback(model.aclose)
        return self.ledger.asker(model)

    def shared[Resource](self, opener: Callable[[Run], Resource]) -> Resource:
        """Opened when it is first asked for, so a run pays only for what it uses."""
        if opener not in self._opened:
            self._opened[opener] = opener(self)
        return cast(Resource, self._opened[opener])

    def identify(self, *settings: object) -> str:
        """Any change to these, or to a model, makes another run in the same folder."""
        return digest(settings, [model.identity for model in self.ledger.models])

    def begin(self, run_id: str, plan: object, notices: Iterable[str] = ()) -> None:
        """From here on it is the folder's latest, and what is spent is booked."""
        with self.store.transaction():
            self.store.open_run(run_id, self.command)
            self.store.put(run_id, [((), plan)])
        self.id = run_id
        self.ledger.open()
        for notice in notices:
            self.progress.note(notice)

    def put(self, record: object, *key: str) -> None:
        self.store.put(self.id, [(key, record)])

    def stop(self, error: VoirdireError) -> None:
        """For work that carries on without its model, from the answers that are stored."""
        self.stopped_by = self.stopped_by or error
