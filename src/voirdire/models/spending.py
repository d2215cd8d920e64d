"""What a run has asked of each model."""

from dataclasses import dataclass, replace
from typing import Any

from voirdire.models.asking import Asker
from voirdire.store import Store


@dataclass(frozen=True, slots=True)
class Spending:
    model: str
    calls: int
    """By the latest command. One that resumes a finished run makes none."""
    total_calls: int
    input_tokens: int
    output_tokens: int
    parameters: dict[str, Any]

    @property
    def sentence(self) -> str:
        return (
            f"{self.model}: {self.calls:,} calls now and {self.total_calls:,} in all, "
            f"{self.input_tokens:,} tokens in and {self.output_tokens:,} out."
        )


def record_spending(store: Store, run: str, asker: Asker) -> None:
    name, usage = asker.model.name, asker.usage
    before = store.get(run, Spending, name) or Spending(name, 0, 0, 0, 0, {})
    spending = replace(
        before,
        calls=usage.calls,
        total_calls=before.total_calls + usage.calls,
        input_tokens=before.input_tokens + usage.input_tokens,
        output_tokens=before.output_tokens + usage.output_tokens,
        parameters=dict(usage.parameters) or before.parameters,
    )
    store.put(run, [((name,), spending)])
