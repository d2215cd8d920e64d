"""The cap on a run's spending.

Before a request is sent, the most that it could cost is set aside. When there is no room for that,
it waits for calls in flight to settle for less, so the cap holds however many there are.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from voirdire.core.budget import Budget
from voirdire.core.errors import InputError, RunStopped
from voirdire.models.prices import Price, dollars, price_of


@dataclass(slots=True)
class Charge:
    dollars: float
    """The most that the request could cost, until its sender learns better."""


class SpendingCap:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.spent = 0.0
        self.on_change: Callable[[float], None] = lambda committed: None
        """Told what is spent or set aside, which is what a sudden death could leave billed."""
        self._set_aside = 0.0
        self._in_flight = 0
        self._settled = asyncio.Event()
        self._queue = asyncio.Lock()

    def meter(self, model: str) -> ModelCosts:
        price = price_of(model, self.budget.price)
        if price is None and self.budget.dollars is not None:
            raise InputError(
                f"The price of {model} is not known, so a budget cannot be kept.",
                fix="Give --price IN,OUT in dollars for a million tokens.",
            )
        return ModelCosts(self, price)

    @asynccontextmanager
    async def setting_aside(self, most: float) -> AsyncIterator[Charge]:
        limit = self.budget.dollars
        async with self._queue:
            while limit is not None and self.spent + self._set_aside + most > limit:
                if not self._in_flight:
                    raise RunStopped(
                        f"The budget of {dollars(limit)} has no room for another call, which could "
                        f"cost {dollars(most)}: {dollars(self.spent)} is spent in this folder, "
                        "by this command and earlier ones.",
                        fix="Run the same command with a larger --budget to go on from here.",
                    )
                self._settled.clear()
                await self._settled.wait()
        self._set_aside += most
        self._in_flight += 1
        charge = Charge(most)
        try:
            self.on_change(self.spent + self._set_aside)
            yield charge
        finally:
            self._in_flight -= 1
            self._set_aside = self._set_aside - most if self._in_flight else 0
            self.spent += charge.dollars
            self._settled.set()
            self.on_change(self.spent + self._set_aside)


@dataclass(slots=True)
class ModelCosts:
    """One model's account under the cap."""

    cap: SpendingCap
    price: Price | None
    spent: float = 0.0

    def cost(self, tokens_in: int, cached: int, tokens_out: int) -> float:
        return self.price(tokens_in, cached, tokens_out) if self.price else 0.0

    @asynccontextmanager
    async def charging(self, most_in: int, most_out: int) -> AsyncIterator[Charge]:
        async with self.cap.setting_aside(self.cost(most_in, 0, most_out)) as charge:
            try:
                yield charge
            finally:
                self.spent += charge.dollars


@runtime_checkable
class Billed(Protocol):
    """A model whose calls can cost money."""

    meter: ModelCosts | None
