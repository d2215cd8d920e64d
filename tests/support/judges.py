"""Made-up pairs, and scripted judges of them."""

import json
import re
from dataclasses import asdict

from voirdire.core.grade import Outcome
from voirdire.core.pairs import AnswerPair
from voirdire.models.base import Reply

_ANSWER = re.compile(r"<answer [AB]>\n(.*?)\n</answer [AB]>", re.DOTALL)


def make_pairs(count, domain="general", *, labelled=True):
    """The better answer starts with "good". It is A in every other pair, and the longer in half."""
    pairs = []
    for number in range(count):
        good, bad = f"good {number}", f"poor {number}"
        good, bad = (f"{good}, at length", bad) if number % 4 < 2 else (good, f"{bad}, at length")
        a, b, label = (bad, good, "B") if number % 2 else (good, bad, "A")
        prompt = f"{domain} question {number}"
        pairs.append(
            AnswerPair(f"{domain}/{number}", domain, prompt, a, b, label if labelled else None)
        )
    return pairs


def write_pairs(path, pairs):
    path.write_text("".join(json.dumps(asdict(pair)) + "\n" for pair in pairs))
    return path


def obedient(rubric, first, second):
    """Prefers the good answer, unless the rubric says "longer" or "first"."""
    if "first" in rubric:
        return "A"
    if "longer" in rubric:
        return "A" if len(first) > len(second) else "B"
    return "A" if first.startswith("good") else "B"


def pairwise(choose=obedient):
    """For `ScriptedServer`, under a rubric without placeholders.

    `choose(rubric, first, second)` gives "A", "B" or "tie"; anything else is unreadable.
    """
    return lambda body: _reply(choose, *(each["content"] for each in body["messages"][:2]))


class ScriptedJudge:
    """The same as a `Model`, with no server."""

    concurrency = 8

    def __init__(self, choose=obedient, name="scripted/judge"):
        self.name = self.identity = name
        self.calls = 0
        self._choose = choose

    async def ask(self, request):
        self.calls += 1
        return Reply(Outcome.ANSWERED, _reply(self._choose, request.system, request.user))

    async def aclose(self):
        pass


def _reply(choose, rubric, question):
    verdict = choose(rubric, *_ANSWER.findall(question))
    return json.dumps({"reasoning": "Scripted.", "verdict": verdict})
