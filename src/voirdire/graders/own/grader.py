"""Putting programs to a user's grader, and noticing when it can grade none."""

import asyncio
import json
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Self

from voirdire.core.errors import RunStopped
from voirdire.core.grade import Grade, Outcome, Ungraded
from voirdire.graders.base import Question, Work
from voirdire.graders.own.description import OwnGrader
from voirdire.graders.own.scores import parse_score_path, read_score
from voirdire.models.asking import Answer, Asker
from voirdire.models.base import Model, Reply, Request, queues
from voirdire.models.reading import UnreadableReply
from voirdire.models.remote.endpoint import Secrets
from voirdire.store import digest

_NO_SECRETS = Secrets(())
_HOPELESS = 10  # programs that fail before any is graded
_QUOTED = 200
_FIXES = {
    Outcome.FAILED: "Mend it, and run the same command again.",
    Outcome.UNREADABLE: "Say how it answers, with its `scale` and `score_at`.",
}


class ScoreReader:
    """Turns a model's free reply into an object of `schema`, with the score out of 100."""

    def __init__(self, model: Model, own: OwnGrader, secrets: Secrets = _NO_SECRETS) -> None:
        self.name = model.name
        self.identity = digest(model.identity, own.bounds, own.score_at)
        self.concurrency = model.concurrency
        self.queues = queues(model)
        self.schema = {
            "$id": self.identity,  # so it is part of each stored answer's key
            "type": "object",
            "properties": {
                "score": {"type": "number", "minimum": 0, "maximum": 100},
                "reply": {"type": "string"},
            },
        }
        self._model = model
        self._own = own
        self._secrets = secrets
        self._path = parse_score_path(own.score_at)

    async def ask(self, request: Request) -> Reply:
        reply = await self._model.ask(replace(request, schema=None))
        if reply.outcome is not Outcome.ANSWERED:
            return reply
        # Only what is stored is censored: a word taken for a secret may lead to the score.
        stored = self._secrets.safe_answer(reply.text)
        try:
            score = self._own.out_of_100(read_score(reply.text, self._path, self._own.bounds))
        except UnreadableReply as error:
            return replace(reply, outcome=Outcome.UNREADABLE, text=stored, detail=str(error))
        return replace(reply, text=json.dumps({"score": score, "reply": stored}))

    async def aclose(self) -> None:
        await self._model.aclose()


class AskingGrader:
    """As a context manager, it also stops a run that ends with nothing but failures."""

    def __init__(
        self, name: str, model: ScoreReader, asker: Asker, request: Callable[[Question], Request]
    ) -> None:
        self.interrupted = False
        self._name = name
        self._asker = copy(asker)  # shares its store, count and dry run
        self._asker.model = model
        self._schema = model.schema
        self._request = request
        self._works = False
        self._failures: dict[str, Ungraded] = {}
        self._in_flight = 0
        self._news = asyncio.Condition()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.interrupted |= error is not None
        if not self.interrupted and self._only_failed(at_least=2):
            raise self._stop()

    async def grade(self, work: Work) -> Grade | Ungraded:
        request = self._request(work.question)
        try:
            await self._stop_if_hopeless()
            answer = await self._ask(replace(request, schema=self._schema), work.repeat)
        except BaseException:
            self.interrupted = True
            raise
        if isinstance(answer, Ungraded):
            return answer
        score = answer.value["score"]
        return Grade(score, max_sway=score, reply=answer.value["reply"])

    async def _ask(self, request: Request, repeat: int) -> Answer | Ungraded:
        self._in_flight += 1
        try:
            answer = await self._asker.ask(request, repeat)
        finally:
            self._in_flight -= 1
        if not isinstance(answer, Ungraded):
            self._works = True
        elif answer.outcome in _FIXES and not self._works:
            self._failures[request.user] = answer
        async with self._news:
            self._news.notify_all()
        return answer

    async def _stop_if_hopeless(self) -> None:
        if self._only_failed(at_least=_HOPELESS):
            # Failures come back sooner than answers, so the calls under way are heard out.
            async with self._news:
                await self._news.wait_for(lambda: self._works or not self._in_flight)
            if not self._works:
                raise self._stop()

    def _only_failed(self, *, at_least: int) -> bool:
        return not self._works and len(self._failures) >= at_least

    def _stop(self) -> RunStopped:
        first = next(iter(self._failures.values()))
        quoted = f" It replied {first.reply[:_QUOTED]!r}." if first.reply else ""
        return RunStopped(
            f"{self._name} graded none of {len(self._failures)} programs ({first.reason}).{quoted}",
            fix=_FIXES[first.outcome],
        )
