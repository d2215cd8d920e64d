"""What has been asked of each model in a folder, and what that cost.

The totals are the folder's and not a run's, since any change, such as a late submission, makes a
new run.
"""

from dataclasses import dataclass, replace
from typing import Any

from voirdire.core.budget import Budget
from voirdire.core.concurrency import cores
from voirdire.core.errors import VoirdireError
from voirdire.core.interruption import wait_for_calls_if_interrupted
from voirdire.core.kinds import stored_as
from voirdire.core.progress import Progress
from voirdire.core.surrogates import encodable
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.models.dry_run import Forecast
from voirdire.models.prices import dollars
from voirdire.models.spending_cap import Billed, ModelCosts, SpendingCap
from voirdire.store import Store, digest

_LEDGER = "ledger"
_SPENT = digest("spent")


@stored_as("Spending")
@dataclass(frozen=True, slots=True)
class Spending:
    model: str
    calls: int
    """By the latest command. One that resumes a finished run makes none."""
    total_calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    """None if the price is not known."""
    parameters: dict[str, Any]

    @property
    def sentence(self) -> str:
        tokens = f", {self.input_tokens:,} tokens in and {self.output_tokens:,} out"
        cost = f", costing {dollars(self.dollars)}" if self.dollars else ""
        calls = f"{self.calls:,} calls now and {self.total_calls:,} in all"
        return f"{self.model}: {calls}{tokens if self.input_tokens else ''}{cost}."


class Ledger:
    """All the models of one run, under one budget."""

    def __init__(self, store: Store, budget: Budget, progress: Progress) -> None:
        self._store = store
        self._progress = progress
        self._cap = SpendingCap(budget)
        self._accounts: dict[str, tuple[Asker, ModelCosts]] = {}
        self._booked = 0.0

    def asker(self, model: Model) -> Asker:
        """A model with two jobs has one account."""
        if model.name not in self._accounts:
            budget = self._cap.budget
            meter = ModelCosts(self._cap, lambda *tokens: 0)
            if isinstance(model, Billed):
                meter = model.meter = self._cap.meter(model.name)
            self._accounts[model.name] = Asker(model, self._store, dry_run=budget.dry_run), meter
        return self._accounts[model.name][0]

    @property
    def models(self) -> list[Model]:
        return [asker.model for asker, _ in self._accounts.values()]

    @property
    def calls_at_once(self) -> int:
        return max((model.concurrency for model in self.models), default=cores())

    @property
    def fruitful(self) -> bool:
        return any(asker.usage.fruitful for asker, _ in self._accounts.values())

    @property
    def trouble(self) -> VoirdireError | None:
        troubles = (asker.usage.trouble for asker, _ in self._accounts.values())
        return next(filter(None, troubles), None)

    def open(self) -> None:
        """From here on, spending is booked, on top of all that was spent in the folder before."""
        _begin_ledger(self._store)
        self._cap.spent = self._booked = self._store.recall(_SPENT, float) or 0.0
        self._cap.on_change = self._book_if_higher
        wait_for_calls_if_interrupted()

    def _book_if_higher(self, committed: float) -> None:
        """After a sudden death, the most that was ever committed is a safe figure."""
        if committed > self._booked:
            self._book(committed)
        if committed:
            self._progress.spent(self._cap.spent)

    def _book(self, amount: float) -> None:
        self._booked = amount
        self._store.remember(_SPENT, float(amount))

    def close(self, run: str) -> None:
        self._book(self._cap.spent)
        for name, (asker, meter) in self._accounts.items():
            usage, cost = asker.usage, meter.spent if meter.price else None
            tokens = usage.input_tokens, usage.output_tokens
            now = Spending(name, usage.calls, usage.calls, *tokens, cost, dict(usage.parameters))
            _enter(self._store, now)
        self._show_in(run)

    def _show_in(self, run: str) -> None:
        """Give the run the totals of its models, and after them of others that cost money."""
        used = set(map(encodable, self._accounts))
        with self._store.transaction():
            self._store.clear(run, Spending)
            for each in self._store.all(_LEDGER, Spending):
                if each.model in used:
                    self._store.put(run, [((each.model,), each)])
                elif each.dollars:
                    self._store.put(run, [(("~", each.model), replace(each, calls=0))])

    def forecasts(self) -> list[Forecast]:
        return [_forecast(name, *account) for name, account in self._accounts.items()]


def _begin_ledger(store: Store) -> None:
    """A folder that has no totals of its own has them run by run."""
    with store.transaction():
        if store.recall(_SPENT, float) is None:
            spent = (store.recall(digest("spent", run), float) or 0 for run in store.runs())
            store.remember(_SPENT, float(sum(spent)))
        if not any(store.all(_LEDGER, Spending)):
            for run in store.runs():
                for each in store.all(run, Spending):
                    _enter(store, each)


def _enter(store: Store, now: Spending) -> None:
    if before := store.get(_LEDGER, Spending, now.model):
        costs = [each.dollars for each in (before, now) if each.dollars is not None]
        now = replace(
            now,
            total_calls=before.total_calls + now.total_calls,
            input_tokens=before.input_tokens + now.input_tokens,
            output_tokens=before.output_tokens + now.output_tokens,
            dollars=sum(costs) if costs else None,
            parameters=now.parameters or before.parameters,
        )
    store.put(_LEDGER, [((now.model,), now)])


def _forecast(name: str, asker: Asker, meter: ModelCosts) -> Forecast:
    usage = asker.usage
    # Call by call, since list prices rise for a single long prompt.
    calls = max(usage.calls, 1)
    each = meter.cost(usage.input_tokens // calls, 0, usage.output_tokens // calls)
    cost = each * usage.calls if meter.price else None
    return Forecast(name, usage.calls, usage.input_tokens, usage.output_tokens, cost)
