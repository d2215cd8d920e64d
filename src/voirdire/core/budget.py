"""What a run may spend."""

from dataclasses import dataclass

from voirdire.core.errors import InputError


@dataclass(frozen=True, slots=True)
class Budget:
    dollars: float | None = None
    """A cap on all that is spent in the run's folder, with calls in flight and earlier commands."""
    price: tuple[float, float] | None = None
    """Dollars for a million tokens in and a million out, in place of the list price."""
    dry_run: bool = False
    """Set by `voirdire.estimate`."""

    def __post_init__(self) -> None:
        if not all(amount >= 0 for amount in (self.dollars or 0, *(self.price or ()))):
            raise InputError("A budget or a price cannot be negative.")
