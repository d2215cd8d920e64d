"""How policies are trained and sampled."""

from typing import Annotated

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

FEWEST_LABELS = 8


class _Section(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    pass


class Training(_Section, frozen=True):
    beta: PositiveFloat = 0.1
    learning_rate: PositiveFloat = 1e-4
    epochs: PositiveInt = 1
    batch: PositiveInt = 8
    """Pairs in one step, over all devices."""
    micro_batch: PositiveInt = 1
    max_length: PositiveInt = 1024
    """In tokens, of a prompt with one answer."""
    lora_rank: Annotated[int, Field(ge=0)] = 16
    """With 0, every weight is trained."""
    lora_dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    lora_modules: tuple[str, ...] = ()
    """With none named, every linear layer."""


class Sampling(_Section, frozen=True):
    samples: PositiveInt = 4
    temperature: PositiveFloat = 0.7
    top_p: Annotated[float, Field(gt=0, le=1)] = 0.9
    new_tokens: PositiveInt = 256


class PropagationSettings(Training, Sampling, frozen=True):
    """One flat table. Each stage sees only its part, so another part's change does not redo it."""

    train_pairs: PositiveInt = 2000
    """This and the next two are the most taken from each group of pairs."""
    held_out_pairs: PositiveInt = 200
    prompts: PositiveInt = 200
    best_of: PositiveInt = 4

    @property
    def training(self) -> Training:
        return Training(**self.model_dump(include=set(Training.model_fields)))

    @property
    def sampling(self) -> Sampling:
        """With enough samples to choose the best of."""
        drawn = self.model_dump(include=set(Sampling.model_fields))
        return Sampling(**drawn | {"samples": max(self.samples, self.best_of)})


_PAPER = PropagationSettings(
    train_pairs=20_000,
    held_out_pairs=1000,
    batch=32,
    max_length=2048,
    lora_dropout=0.05,
    lora_modules=("q_proj", "k_proj", "v_proj", "o_proj"),
    prompts=1000,
    samples=8,
    new_tokens=1024,
)
PRESETS = {
    "default": PropagationSettings(),
    "paper": _PAPER,
    "paper-full": _PAPER.model_copy(
        update={"lora_rank": 0, "lora_dropout": 0.0, "learning_rate": 1e-6}
    ),
}
