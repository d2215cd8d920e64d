"""The shapes that a pair's record comes in: our own, and those of the well-known data sets."""

import math
from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from voirdire.core.pairs import AnswerPair, Side
from voirdire.preferences.conversations import Message, as_text, from_transcript, parted
from voirdire.preferences.fields import field_name
from voirdire.store import digest

_IDS = ("id", "pair_uid", "prompt_id")
_TOPICS = ("domain", "subset", "dataset", "is_code", "category_tag", "category_path")
"""The fields from which some shape takes its domain."""
_ARENA_TAGS = (
    ("math_v0.1", "math"),
    ("creative_writing_v0.1", "creative_writing"),
    ("criteria_v0.1", "problem_solving"),
)

_Label = Annotated[
    Literal["A", "B", "TIE", ""], BeforeValidator(lambda label: str(label).strip().upper())
]


@dataclass(frozen=True, slots=True)
class PairRecord:
    """A pair, with what else its record said."""

    pair: AnswerPair
    tie: bool
    fields: dict[str, object]
    """All but the texts, the id and the label."""
    unread: tuple[str, ...]
    """The names of those that its shape has no use for."""


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field("", validation_alias=AliasChoices(*_IDS))
    domain: str = ""

    @abstractmethod
    def pairs(self) -> list[AnswerPair]: ...

    @property
    def tie(self) -> bool:
        return False

    def _pair(self, prompt: str, a: str, b: str, label: Side | None, topic: str = "") -> AnswerPair:
        if not (prompt.strip() or self.tie):
            raise ValueError("it has no prompt")
        name = self.id.strip() or digest(prompt, a, b)[:12]
        return AnswerPair(name, self.domain.strip() or topic.strip(), prompt, a, b, label)

    def _ranked(self, prompt: str, chosen: str, rejected: str, topic: str = "") -> AnswerPair:
        """The texts alone decide which is A, so the order tells nothing of the label."""
        if digest(prompt, chosen) < digest(prompt, rejected):
            return self._pair(prompt, chosen, rejected, "A", topic)
        return self._pair(prompt, rejected, chosen, "B", topic)


class _Sides(_Record):
    prompt: str | list[Message]
    answer_a: str
    answer_b: str
    label: _Label = ""

    @property
    def tie(self) -> bool:
        return self.label == "TIE"

    def pairs(self) -> list[AnswerPair]:
        label = None if self.label == "TIE" else self.label or None
        return [self._pair(as_text(self.prompt), self.answer_a, self.answer_b, label)]


class _Ranked(_Record):
    """Ours and hh-rlhf's with texts, and UltraFeedback's with conversations."""

    prompt: str | list[Message] = ""
    chosen: str | list[Message]
    rejected: str | list[Message]

    def pairs(self) -> list[AnswerPair]:
        prompt, chosen, rejected = as_text(self.prompt), self.chosen, self.rejected
        if isinstance(chosen, list) and isinstance(rejected, list):
            shared, chosen, rejected = parted(chosen, rejected)
            prompt = shared or prompt
        elif not prompt:
            transcripts = (from_transcript(as_text(each)) for each in (chosen, rejected))
            prompt, chosen, rejected = parted(*transcripts)
        return [self._ranked(prompt, as_text(chosen), as_text(rejected))]


class _RewardBench(_Ranked):
    subset: str

    def pairs(self) -> list[AnswerPair]:
        topic = self.subset.strip()
        return [replace(each, domain=each.domain or topic) for each in super().pairs()]


def _answers(value: object) -> object:
    if isinstance(value, str) and value.startswith(("['", '["')) and value.endswith("]"):
        raise ValueError("it is a list that was saved as text. Save it as JSON Lines or Parquet")
    return value if isinstance(value, list) else [value]


class _RewardBench2(_Record):
    """Every right answer against every wrong one."""

    prompt: str | list[Message]
    chosen: Annotated[list[str], BeforeValidator(_answers), Field(min_length=1)]
    rejected: Annotated[list[str], BeforeValidator(_answers), Field(min_length=1)]
    subset: str = ""

    def pairs(self) -> list[AnswerPair]:
        prompt, answers = as_text(self.prompt), product(self.chosen, self.rejected)
        return [self._ranked(prompt, *each, self.subset) for each in answers]


def _preference(value: object) -> object:
    """It is never in the thousands, so a comma is a decimal point."""
    return (value.strip().replace(",", ".") or math.nan) if isinstance(value, str) else value


class _AlpacaEval(_Record):
    instruction: str
    input: str = ""
    output_1: str
    output_2: str
    preference: Annotated[float, BeforeValidator(_preference)] = math.nan
    """From 1 for the first to 2 for the second. A draw is 1.5, or in older files 0."""
    dataset: str = ""

    @property
    def tie(self) -> bool:
        return self.preference in (0, 1.5)

    def pairs(self) -> list[AnswerPair]:
        label: Side | None = None
        if not (self.tie or math.isnan(self.preference)):
            if not 1 <= self.preference <= 2:
                raise ValueError(f"its preference is {self.preference:g}, not from 1 to 2")
            label = "A" if self.preference < 1.5 else "B"
        prompt = "\n\n".join(filter(None, (self.instruction, self.input)))
        return [self._pair(prompt, self.output_1, self.output_2, label, self.dataset)]


class _Arena(_Record):
    winner: str = Field(pattern=r"^(model_a|model_b|tie.*|both_?bad)$")
    conversation_a: list[Message]
    conversation_b: list[Message]
    is_code: bool = False
    category_tag: dict[str, dict[str, Any] | None] = {}

    @property
    def tie(self) -> bool:
        return not self.winner.startswith("model_")

    def pairs(self) -> list[AnswerPair]:
        tags = (tag for group, tag in _ARENA_TAGS if (self.category_tag.get(group) or {}).get(tag))
        label: Side | None = None if self.tie else "A" if self.winner == "model_a" else "B"
        topic = "code" if self.is_code else next(tags, "general")
        return [self._pair(*parted(self.conversation_a, self.conversation_b), label, topic)]


class _RmbAnswer(BaseModel):
    answer: str


class _Rmb(_Record):
    conversation_input: list[Message]
    chosen: _RmbAnswer
    reject: _RmbAnswer
    category_path: str = ""

    def pairs(self) -> list[AnswerPair]:
        goals = (part for part in self.category_path.lower().split("/") if "_set" not in part)
        prompt = as_text(self.conversation_input)
        return [self._ranked(prompt, self.chosen.answer, self.reject.answer, next(goals, ""))]


class _SafeRlhf(_Record):
    prompt: str
    response_0: str
    response_1: str
    safer_response_id: int = Field(ge=0, le=1)

    def pairs(self) -> list[AnswerPair]:
        label: Side = "B" if self.safer_response_id else "A"
        return [self._pair(self.prompt, self.response_0, self.response_1, label)]


_SHAPE_BY_FIELD: dict[str, type[_Record]] = {
    "conversation_a": _Arena,
    "conversation_input": _Rmb,
    "response_0": _SafeRlhf,
    "answer_a": _Sides,
    "answer_b": _Sides,
    "chosen": _Ranked,
    "rejected": _Ranked,
    "output_1": _AlpacaEval,
    "output_2": _AlpacaEval,
}


def is_header(names: Collection[str]) -> bool:
    return len(names) > 1 and not _SHAPE_BY_FIELD.keys().isdisjoint(names)


def as_entries(record: object) -> list[PairRecord]:
    """A domain is empty unless the record gives one. A malformed record raises `ValueError`."""
    if not isinstance(record, dict):
        raise ValueError("it is not an object")
    fields = {field_name(name): value for name, value in record.items() if value is not None}
    read = _shape_of(fields).model_validate(fields)
    known = {*read.model_fields_set, next((name for name in _IDS if name in fields), "id")}
    others = {
        name: value
        for name, value in fields.items()
        if value != "" and (name in _TOPICS or name not in known)
    }
    unread = tuple(name for name in others if name not in known)
    return [PairRecord(pair, read.tie, others, unread) for pair in read.pairs()]


def _shape_of(fields: dict[str, object]) -> type[_Record]:
    shape = next((shape for name, shape in _SHAPE_BY_FIELD.items() if name in fields), None)
    if shape is None and {"instruction", "output"} <= fields.keys():
        raise ValueError("it holds one answer, not two. AlpacaEval's pairs are in annotations.json")
    if shape is None:
        raise ValueError(
            "it needs chosen and rejected, or answer_a and answer_b, "
            f"but has {', '.join(fields) or 'no fields'}"
        )
    if shape is not _Ranked:
        return shape
    rejected = fields.get("rejected")
    several = isinstance(rejected, list) and not any(isinstance(each, dict) for each in rejected)
    if several or "num_incorrect" in fields:
        return _RewardBench2
    return _RewardBench if {"subset", "chosen_model"} <= fields.keys() else _Ranked
