"""Turns requests into replies, one forward pass at a time. For use from one thread."""

from dataclasses import dataclass
from typing import Any

import torch
from transformers import PreTrainedModel, TokenizersBackend

from voirdire.core.grade import Outcome
from voirdire.models.base import Reply, Request
from voirdire.models.local.chat import Chat
from voirdire.models.local.decoding import Decoding, UnsupportedSchema, decode
from voirdire.models.local.feeder import Context, Feeder, SoloFeeder
from voirdire.models.local.packing import PackedFeeder, can_pack
from voirdire.models.local.prefix import shared_length
from voirdire.models.local.vocabulary import TokenVocabulary

_TOKENS_PER_FEED = 256
"""Keeps each pass short, since an interrupt has to wait for it."""
_TOKENS_PER_PASS = 512
_TOKENS_IN_FLIGHT = 8192
_WORTH_WAITING_FOR = 16
"""Tokens. Reading these again costs about as much as a pass of its own would."""
_DEFAULT_WINDOW = 8192


@dataclass(slots=True, eq=False)
class Generation:
    """A request on its way to a reply."""

    decoding: Decoding[str]
    tokens: list[int]
    """The prompt, then the reply so far."""
    prompt_length: int
    capacity: int
    reused: int = 0
    context: Context | None = None
    reply: Reply | None = None

    def advance(self, logits: torch.Tensor | None) -> None:
        """Decode up to the next choice. There are no logits before the first."""
        try:
            self.tokens += next(self.decoding) if logits is None else self.decoding.send(logits)
        except StopIteration as done:
            self.finish(Outcome.ANSWERED, text=done.value)
        except UnsupportedSchema as error:
            self.finish(Outcome.FAILED, detail=str(error))
        else:
            if len(self.tokens) > self.capacity:
                self.finish(Outcome.CUT_OFF, detail="The reply ran out of tokens.")

    def finish(self, outcome: Outcome, *, text: str = "", detail: str = "") -> None:
        written = len(self.tokens) - self.prompt_length
        self.reply = Reply(outcome, text, detail, self.prompt_length, written, self.reused)
        self.context = None


class DecodingEngine:
    def __init__(self, network: PreTrainedModel, tokenizer: TokenizersBackend) -> None:
        self.network = network
        self.chat = Chat(tokenizer)
        config = network.config.get_text_config()
        self.window: int = getattr(config, "max_position_embeddings", _DEFAULT_WINDOW)
        stops: Any = network.generation_config.eos_token_id
        stops = stops if isinstance(stops, list) else [stops]
        self._vocabulary = TokenVocabulary(tokenizer, [*stops, tokenizer.eos_token_id])
        feeder = PackedFeeder if can_pack(network.config) else SoloFeeder
        self._feeder: Feeder[Any] = feeder(network)

    def prepare(self, request: Request) -> Generation | Reply:
        too_long = Reply(Outcome.TOO_LONG, detail=f"The model reads {self.window} tokens at most.")
        # Tokenising megabytes takes seconds, and no tokenisation could make them fit.
        if len(request.system) + len(request.user) > self.window * self._vocabulary.longest_piece:
            return too_long
        prompt = self.chat.prompt(request.system, request.user)
        if len(prompt) >= self.window:
            return too_long
        capacity = min(self.window, len(prompt) + request.max_tokens)
        job = Generation(decode(self._vocabulary, request.schema), prompt, len(prompt), capacity)
        job.advance(None)
        return job.reply or job

    @torch.inference_mode()
    def step(self, jobs: list[Generation]) -> None:
        """Run one pass, shared by as many of the unfinished `jobs` as are worth having in it."""
        if not (jobs := [job for job in jobs if job.reply is None]):
            return
        self._admit(jobs)
        begun = {job: job.context for job in jobs if job.context}
        feeds = [
            (context, job.tokens[len(context.tokens) :][:_TOKENS_PER_FEED])
            for job, context in begun.items()
        ]
        rows = self._feeder.read(feeds).cpu()
        for (job, context), logits in zip(begun.items(), rows, strict=True):
            if len(context.tokens) == len(job.tokens):
                job.advance(logits)

    def _admit(self, jobs: list[Generation]) -> None:
        """Begin jobs in order, until one could reuse what an earlier one has yet to read."""
        in_flight = unread = 0
        reading: list[tuple[Generation, int]] = []
        for job in jobs:
            if job.context is None:
                is_full = (
                    in_flight + len(job.tokens) > _TOKENS_IN_FLIGHT or unread > _TOKENS_PER_PASS
                )
                if (in_flight and is_full) or any(
                    shared_length(job.tokens, other.tokens) - read > _WORTH_WAITING_FOR
                    for other, read in reading
                ):
                    return
                job.context = self._feeder.open(job.tokens, job.capacity)
                job.reused = min(len(job.context.tokens), job.prompt_length)
            if (read := len(job.context.tokens)) < job.prompt_length:
                reading.append((job, read))
            in_flight += len(job.tokens)
            unread += len(job.tokens) - read
