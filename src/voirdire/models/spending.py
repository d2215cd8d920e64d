"""What a run has asked of each model, and what that cost."""

from dataclasses import dataclass
from typing import Any

from voirdire.core.budget import Budget
from voirdire.core.concurrency import cores
from voirdire.core.progress import Progress
from voirdire.models.asking import Asker
from voirdire.models.base import Model
from voirdire.models.prices import dollars
from voirdire.models.rehearsal import Forecast
from voirdire.models.till import Meter, Metered, Till
from voirdire.store import Store, digest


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


class Accounts:
    """All the models of one run, under one budget."""

    def __init__(self, store: Store, budget: Budget, progress: Progress) -> None:
        self._store = store
        self.progress = progress
        self._till = Till(budget)
        self._accounts: dict[str, tuple[Asker, Meter]] = {}
        self._run: str | None = None
        self._booked = 0.0

    def asker(self, model: Model) -> Asker:
        """A model with two jobs has one account."""
        if model.name not in self._accounts:
            budget = self._till.budget
            meter = Meter(self._till, lambda *tokens: 0)
            if isinstance(model, Metered):
                meter = model.meter = self._till.meter(model.name)
            self._accounts[model.name] = Asker(model, self._store, dry_run=budget.dry_run), meter
        return self._accounts[model.name][0]

    @property
    def models(self) -> list[Model]:
        return [asker.model for asker, _ in self._accounts.values()]

    @property
    def calls_at_once(self) -> int:
        return max((model.concurrency for model in self.models), default=cores())

    def open(self, run: str) -> None:
        """From here on, spending is booked to `run`, on top of what earlier commands spent."""
        self._run = run
        self._till.spent = self._booked = self._store.recall(digest("spent", run), float) or 0.0
        self._till.on_change = self._book_if_higher

    def _book_if_higher(self, committed: float) -> None:
        """After a sudden death, the most that was ever committed is a safe figure."""
        if committed > self._booked:
            self._book(committed)
        if committed:
            self.progress.spent(self._till.spent)

    def _book(self, amount: float) -> None:
        self._booked = amount
        self._store.remember(digest("spent", self._run), float(amount))

    def close(self) -> None:
        if self._run is None:
            return
        self._book(self._till.spent)
        for name, (asker, meter) in self._accounts.items():
            usage = asker.usage
            before = self._store.get(self._run, Spending, name) or Spending(name, 0, 0, 0, 0, 0, {})
            spending = Spending(
                model=name,
                calls=usage.calls,
                total_calls=before.total_calls + usage.calls,
                input_tokens=before.input_tokens + usage.input_tokens,
                output_tokens=before.output_tokens + usage.output_tokens,
                dollars=(before.dollars or 0) + meter.spent if meter.price else None,
                parameters=dict(usage.parameters) or before.parameters,
            )
            self._store.put(self._run, [((name,), spending)])

    def forecasts(self) -> list[Forecast]:
        return [_forecast(name, *account) for name, account in self._accounts.items()]


def _forecast(name: str, asker: Asker, meter: Meter) -> Forecast:
    usage = asker.usage
    # Call by call, since list prices rise for a single long prompt.
    calls = max(usage.calls, 1)
    each = meter.cost(usage.input_tokens // calls, 0, usage.output_tokens // calls)
    cost = each * usage.calls if meter.price else None
    return Forecast(name, usage.calls, usage.input_tokens, usage.output_tokens, cost)
