"""A user's grader as a `Model`, which gives it the cache, the retries and the count of calls."""

import asyncio
import json
from dataclasses import replace

from voirdire.core.grade import Outcome
from voirdire.core.interruption import in_flight
from voirdire.graders.base import Question
from voirdire.graders.own.description import OwnGrader
from voirdire.graders.own.scores import parse_place, read_score
from voirdire.graders.own.target import GraderFailed, GraderTarget, secrets_in_environment
from voirdire.models.base import Model, Reply, Request, queues
from voirdire.models.reading import UnreadableReply
from voirdire.models.remote.endpoint import Secrets
from voirdire.store import digest

_NO_SECRETS = Secrets(())


class TargetModel:
    queues = True

    def __init__(self, target: GraderTarget, own: OwnGrader, identity: str) -> None:
        self.name = own.name or target.name
        self.identity = identity
        self.concurrency = own.concurrency
        self._call = target.call
        self._timeout = None if target.times_itself else own.timeout
        self._slots = asyncio.Semaphore(own.concurrency)
        self.secrets = Secrets([*target.secrets, *secrets_in_environment()])

    @staticmethod
    def request(question: Question) -> Request:
        return Request("", json.dumps(question))

    async def ask(self, request: Request) -> Reply:
        try:
            async with self._slots, in_flight(), asyncio.timeout(self._timeout):
                text = await self._call(json.loads(request.user))
        except TimeoutError:
            return Reply(Outcome.FAILED, detail=f"the grader gave no reply in {self._timeout:g} s")
        except GraderFailed as error:
            return Reply(Outcome.FAILED, detail=self.secrets.safe_message(f"the grader {error}"))
        return Reply(Outcome.ANSWERED, text)

    async def aclose(self) -> None:
        """The target is closed by whoever opened it."""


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
        self._place = parse_place(own.score_at)

    async def ask(self, request: Request) -> Reply:
        reply = await self._model.ask(replace(request, schema=None))
        if reply.outcome is not Outcome.ANSWERED:
            return reply
        # Only what is stored is censored: a word taken for a secret may lead to the score.
        stored = self._secrets.safe_answer(reply.text)
        try:
            score = self._own.out_of_100(read_score(reply.text, self._place, self._own.bounds))
        except UnreadableReply as error:
            return replace(reply, outcome=Outcome.UNREADABLE, text=stored, detail=error.reason)
        return replace(reply, text=json.dumps({"score": score, "reply": stored}))

    async def aclose(self) -> None:
        await self._model.aclose()
