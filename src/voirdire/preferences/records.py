"""The shapes that a pair's record comes in: our own, and those of the well-known data sets."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from voirdire.core.pairs import AnswerPair, Side
from voirdire.files.sheets import folded
from voirdire.preferences.conversations import Message, as_text, from_transcript, parted
from voirdire.store import digest

_ARENA_TAGS = (
    ("math_v0.1", "math"),
    ("creative_writing_v0.1", "creative_writing"),
    ("criteria_v0.1", "problem_solving"),
)

_Label = Annotated[
    Literal["A", "B", "TIE", ""], BeforeValidator(lambda label: str(label).strip().upper())
]


class _Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field("", validation_alias=AliasChoices("id", "pair_uid", "prompt_id"))
    domain: str = ""

    @abstractmethod
    def pair(self) -> AnswerPair | None:
        """None for a tie."""

    def _pair(self, prompt: str, a: str, b: str, label: Side | None, topic: str = "") -> AnswerPair:
        if not prompt.strip():
            raise ValueError("it has no prompt")
        name = self.id.strip() or digest(prompt, a, b)[:12]
        return AnswerPair(name, self.domain.strip() or topic, prompt, a, b, label)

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

    def pair(self) -> AnswerPair | None:
        if self.label == "TIE":
            return None
        return self._pair(as_text(self.prompt), self.answer_a, self.answer_b, self.label or None)


class _Ranked(_Record):
    """Ours and hh-rlhf's with texts, and UltraFeedback's with conversations."""

    prompt: str | list[Message] = ""
    chosen: str | list[Message]
    rejected: str | list[Message]

    def pair(self) -> AnswerPair:
        prompt, chosen, rejected = as_text(self.prompt), self.chosen, self.rejected
        if isinstance(chosen, list) and isinstance(rejected, list):
            shared, chosen, rejected = parted(chosen, rejected)
            prompt = shared or prompt
        elif not prompt:
            transcripts = (from_transcript(as_text(each)) for each in (chosen, rejected))
            prompt, chosen, rejected = parted(*transcripts)
        return self._ranked(prompt, as_text(chosen), as_text(rejected))


class _Arena(_Record):
    winner: str = Field(pattern=r"^(model_a|model_b|tie.*|both_?bad)$")
    conversation_a: list[Message]
    conversation_b: list[Message]
    is_code: bool = False
    category_tag: dict[str, dict[str, Any] | None] = {}

    def pair(self) -> AnswerPair | None:
        if not self.winner.startswith("model_"):
            return None
        tags = (tag for group, tag in _ARENA_TAGS if (self.category_tag.get(group) or {}).get(tag))
        return self._pair(
            *parted(self.conversation_a, self.conversation_b),
            "A" if self.winner == "model_a" else "B",
            "code" if self.is_code else next(tags, "general"),
        )


class _RmbAnswer(BaseModel):
    answer: str


class _Rmb(_Record):
    conversation_input: list[Message]
    chosen: _RmbAnswer
    reject: _RmbAnswer
    category_path: str = ""

    def pair(self) -> AnswerPair:
        goals = (part for part in self.category_path.lower().split("/") if "_set" not in part)
        prompt = as_text(self.conversation_input)
        return self._ranked(prompt, self.chosen.answer, self.reject.answer, next(goals, ""))


class _SafeRlhf(_Record):
    prompt: str
    response_0: str
    response_1: str
    safer_response_id: int = Field(ge=0, le=1)

    def pair(self) -> AnswerPair:
        label: Side = "B" if self.safer_response_id else "A"
        return self._pair(self.prompt, self.response_0, self.response_1, label)


_SHAPE_BY_FIELD: dict[str, type[_Record]] = {
    "conversation_a": _Arena,
    "conversation_input": _Rmb,
    "response_0": _SafeRlhf,
    "answer_a": _Sides,
    "answer_b": _Sides,
    "chosen": _Ranked,
    "rejected": _Ranked,
}


@lru_cache(maxsize=256)
def field_name(heading: str) -> str:
    return folded(heading).replace(" ", "_")


def is_header(names: Collection[str]) -> bool:
    return len(names) > 1 and not _SHAPE_BY_FIELD.keys().isdisjoint(names)


def as_pair(record: object, default_domain: str) -> AnswerPair | None:
    """None for a tie. A malformed record raises `ValueError`."""
    if not isinstance(record, dict):
        raise ValueError("it is not an object")
    fields = {field_name(name): value for name, value in record.items() if value is not None}
    shape = next((shape for name, shape in _SHAPE_BY_FIELD.items() if name in fields), None)
    if shape is None:
        raise ValueError("it needs chosen and rejected, or answer_a and answer_b")
    pair = shape.model_validate(fields).pair()
    return replace(pair, domain=default_domain) if pair and not pair.domain else pair
