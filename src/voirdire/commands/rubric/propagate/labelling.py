"""Labels under each rubric, and trl's form of them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from voirdire.commands.rubric.propagate.records import Labelled
from voirdire.commands.rubric.propagate.selection import Grouped, Selection
from voirdire.core.concurrency import for_each
from voirdire.core.pairs import AnswerPair
from voirdire.core.progress import Progress
from voirdire.files.writing import replacing
from voirdire.judges.judge import Judge
from voirdire.judges.rubric import JudgeRubric
from voirdire.preferences import prompt_key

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


async def label(
    selection: Selection, judge: Judge, rubrics: Mapping[str, JudgeRubric], progress: Progress
) -> dict[str, Labelled]:
    held_out = {pair.id for _, pair in selection.held_out}
    labels = {}

    async def label_one(item: tuple[str, AnswerPair]) -> None:
        group, pair = item
        judgements = {name: await judge.judge(rubric, pair) for name, rubric in rubrics.items()}
        labels[pair.id] = Labelled(
            pair.id, group, prompt_key(pair), pair.id in held_out, pair.label, judgements
        )
        progress.advance()

    pairs = selection.train + selection.held_out
    progress.begin("Labelling", len(pairs))
    await for_each(pairs, label_one, judge.concurrency)
    return labels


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


def export(path: Path, labels: list[Preference]) -> None:
    with replacing(path) as stream:
        stream.writelines(json.dumps(each.for_trl()) + "\n" for each in labels)
