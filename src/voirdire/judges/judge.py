"""A model that compares two answers under a rubric, in both orders."""

import re
from typing import Any

from voirdire.core.concurrency import together
from voirdire.core.grade import Ungraded
from voirdire.core.pairs import AnswerPair
from voirdire.judges.rubric import JudgeRubric
from voirdire.judges.verdicts import Judgement, over_both_orders
from voirdire.models.asking import Answer, Asker
from voirdire.models.base import Request, object_schema
from voirdire.models.reading import UnreadableReply, after_thinking, read_object
from voirdire.run.passes import persistently

_VERDICT = {"type": "string", "enum": ["A", "B", "tie"]}
_LONGEST_REASONING = 1500
_MARKER = re.compile(r"\[\[\s*(A|B|C|tie)\s*\]\]", re.IGNORECASE)
_MARKED = {"a": "A", "b": "B", "c": "tie", "tie": "tie"}
# A judge may quote an answer, so no answer is allowed to hold anything that reads as a verdict.
_LIKE_A_VERDICT = re.compile(
    r"""\[\[(?=\s*(?:A|B|C|tie)\s*\]\])|(?<=["']verdict)(?=["'])""", re.IGNORECASE
)


class Judge:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker
        self.concurrency = max(1, asker.model.concurrency // 2)
        """How many pairs are worth having in flight."""
        # In process, a paragraph of reasoning costs many times what the verdict does.
        explains = not asker.model.name.startswith("hf/")
        reasoning = {"reasoning": {"type": "string", "maxLength": _LONGEST_REASONING}}
        self._schema = object_schema((reasoning if explains else {}) | {"verdict": _VERDICT})
        self._format = (
            "Reply with one JSON object: "
            + ('"reasoning" in a few sentences, then ' if explains else "")
            + '"verdict", which is "A", "B" or "tie".'
        )

    async def judge(self, rubric: JudgeRubric, pair: AnswerPair, repeat: int = 0) -> Judgement:
        """Two calls. Another `repeat` number asks afresh, to measure noise."""
        prompt, a, b = map(_defused, (pair.prompt, pair.answer_a, pair.answer_b))
        given, swapped = await together(
            self._ask(rubric.messages(prompt, *order), repeat) for order in ((a, b), (b, a))
        )
        if isinstance(given, Answer) and isinstance(swapped, Answer):
            verdict = over_both_orders(given.value["verdict"], swapped.value["verdict"])
            return Judgement(verdict, reasoning=given.value["reasoning"])
        missing = next(each for each in (given, swapped) if isinstance(each, Ungraded))
        return Judgement(None, missing.outcome, missing.reason)

    async def _ask(self, messages: tuple[str, str], repeat: int) -> Answer | Ungraded:
        instructions, question = messages
        request = Request(f"{instructions}\n\n{self._format}".strip(), question, self._schema)
        return await persistently(lambda: self._asker.ask(request, repeat, read=read_verdict))


def read_verdict(reply: str) -> dict[str, Any]:
    """From the JSON asked for, or from the `[[A]]` that many rubrics ask for. All must agree."""
    text = after_thinking(reply)
    said = {_MARKED[marker.lower()] for marker in _MARKER.findall(text)}
    try:
        said.add(read_object(text, object_schema({"verdict": _VERDICT}))["verdict"])
        text = read_object(text, object_schema({"reasoning": {"type": "string"}}))["reasoning"]
    except UnreadableReply:
        if not said:
            raise
    if len(said) > 1:
        raise UnreadableReply("the reply holds two differing verdicts")
    return {"verdict": said.pop(), "reasoning": text}


def _defused(text: str) -> str:
    return _LIKE_A_VERDICT.sub(lambda found: "[ [" if found[0] else " ", text)
