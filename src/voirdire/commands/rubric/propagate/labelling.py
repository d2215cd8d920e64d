"""Labels in the form that trl takes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from voirdire.commands.rubric.propagate.records import Labelled
from voirdire.commands.rubric.propagate.selection import Grouped

Turns = list[dict[str, str]]


@dataclass(frozen=True, slots=True)
class Preference:
    prompt: str
    chosen: str
    rejected: str

    def for_trl(self) -> dict[str, Turns]:
        return {
            "prompt": turn("user", self.prompt),
            "chosen": turn("assistant", self.chosen),
            "rejected": turn("assistant", self.rejected),
        }


def turn(role: str, text: str) -> Turns:
    return [{"role": role, "content": text}]


def preferences(pairs: Grouped, labels: Mapping[str, Labelled], rubric: str) -> list[Preference]:
    """Of the pairs that have one winner in both orders."""
    return [
        Preference(pair.prompt, pair.answer_a, pair.answer_b)
        if winner == "A"
        else Preference(pair.prompt, pair.answer_b, pair.answer_a)
        for _, pair in pairs
        if (winner := labels[pair.id].judgements[rubric].winner)
    ]


def labels_path(folder: Path, rubric: str) -> Path:
    return folder / f"labels-{rubric}.jsonl"
