"""What a run may spend."""

from dataclasses import dataclass
from typing import Annotated

from voirdire.core.errors import InputError
from voirdire.core.options import Option


def _two_prices(text: str) -> tuple[float, float]:
    try:
        million_in, million_out = map(float, text.split(","))
    except ValueError:
        raise InputError(f"--price needs two numbers, such as 0.25,2, not {text!r}.") from None
    return million_in, million_out


@dataclass(frozen=True, slots=True)
class Budget:
    dollars: Annotated[
        float | None,
        Option("A cap on all spending in the run's folder.", "DOLLARS", flag="--budget"),
    ] = None
    price: Annotated[
        tuple[float, float] | None,
        Option(
            "Dollars a million tokens, in place of list prices.",
            "IN,OUT",
            typed_as=str,
            convert=_two_prices,
        ),
    ] = None
    dry_run: Annotated[bool, Option("Print calls, tokens and cost, and spend none.")] = False
    """Set by `voirdire.estimate`."""

    def __post_init__(self) -> None:
        if not all(amount >= 0 for amount in (self.dollars or 0, *(self.price or ()))):
            raise InputError("A budget or a price cannot be negative.")
