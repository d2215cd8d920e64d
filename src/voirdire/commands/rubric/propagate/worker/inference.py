"""What a policy prefers and writes, and what a reward model makes of it."""

from pathlib import Path
from typing import Any

import torch
from peft import PeftModel
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from voirdire.commands.rubric.propagate.jobs import (
    PolicyModel,
    Sample,
    Score,
    ScorePairs,
    weights_path,
)
from voirdire.commands.rubric.propagate.labelling import turn
from voirdire.commands.rubric.propagate.launching import tracked
from voirdire.core.errors import InputError
from voirdire.models.local.checkpoint import find_checkpoint
from voirdire.models.local.loading import load
from voirdire.store import digest


@torch.no_grad()
def score_pairs(job: ScorePairs, stages: Path) -> list[float | None]:
    network, tokenizer = _load_policy(job.policy, stages)

    def log_odds(prompt: str, *answers: str) -> float | None:
        if not fits(tokenizer, job.max_length, prompt, *answers):
            return None
        first, second = (_exchange_tokens(tokenizer, prompt, each) for each in answers)
        # The start that both share is as likely in one as in the other.
        differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
        start = next(differing, min(len(first), len(second)))
        return _log_probability(network, first, start) - _log_probability(network, second, start)

    return [log_odds(*pair) for pair in tracked("Measuring a policy's preferences", job.pairs)]


def _log_probability(network: Any, tokens: list[int], start: int) -> float:
    ids = torch.tensor(tokens, device=network.device)
    kept = len(tokens) - start + 1
    logits = network(ids[None], logits_to_keep=kept).logits[0, -kept:-1]
    return -float(torch.nn.functional.cross_entropy(logits.float(), ids[start:], reduction="sum"))


@torch.no_grad()
def sample(job: Sample, stages: Path) -> list[list[str]]:
    network, tokenizer = _load_policy(job.policy, stages)

    def answers(prompt: str) -> list[str]:
        ids = torch.tensor([_prompt_tokens(tokenizer, prompt)], device=network.device)
        if ids.shape[1] > job.max_length:
            return []
        # Every policy gets the same luck, so their answers differ only where they do.
        torch.manual_seed(int(digest(job.seed, prompt)[:8], 16))
        written = network.generate(
            input_ids=ids,
            attention_mask=torch.ones_like(ids),
            do_sample=True,
            num_return_sequences=job.sampling.samples,
            temperature=job.sampling.temperature,
            top_p=job.sampling.top_p,
            top_k=0,
            repetition_penalty=1.0,
            max_new_tokens=job.sampling.new_tokens,
            use_cache=True,
        )
        return list(tokenizer.batch_decode(written[:, ids.shape[1] :], skip_special_tokens=True))

    return [answers(prompt) for prompt in tracked("Sampling a policy", job.prompts)]


@torch.no_grad()
def score(job: Score, stages: Path) -> list[list[float]]:
    source, revision = job.reward_model.source, job.reward_model.revision
    device = torch.accelerator.current_accelerator(check_available=True)
    options: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    try:
        tokenizer: Any = AutoTokenizer.from_pretrained(source, **options)
        network = AutoModelForSequenceClassification.from_pretrained(
            source, dtype="auto" if device else torch.float32, **options
        ).to(device)
    except Exception as error:  # Each file format and transport fails in its own way.
        raise InputError(f"Could not load the reward model '{source}': {error}") from error
    longest = getattr(network.config, "max_position_embeddings", tokenizer.model_max_length)

    def rewards(prompt: str, answers: list[str]) -> list[float]:
        texts = [
            _exchange_tokens(tokenizer, prompt, each)
            if tokenizer.chat_template
            else tokenizer(prompt, each)["input_ids"]
            for each in answers
        ]
        if any(len(each) > longest for each in texts):
            return []
        return [float(network(torch.tensor([each], device=device)).logits) for each in texts]

    written = list(zip(job.answers.prompts, job.answers.result(stages), strict=True))
    return [rewards(*each) for each in tracked("Scoring a policy's answers", written)]


def _load_policy(policy: PolicyModel, stages: Path) -> tuple[Any, Any]:
    if policy.trained_by is None:
        return load(policy.base)
    weights = weights_path(stages, policy.trained_by)
    if not (weights / "adapter_config.json").is_file():
        return load(find_checkpoint(str(weights)))
    network, tokenizer = load(policy.base)
    return PeftModel.from_pretrained(network, weights).eval(), tokenizer


def _prompt_tokens(tokenizer: Any, prompt: str) -> list[int]:
    """This and the next make tokens the way that trl does."""
    turns = turn("user", prompt)
    return list(tokenizer.apply_chat_template(turns, add_generation_prompt=True)["input_ids"])


def _exchange_tokens(tokenizer: Any, prompt: str, answer: str) -> list[int]:
    turns = turn("user", prompt) + turn("assistant", answer)
    return list(tokenizer.apply_chat_template(turns)["input_ids"])


def fits(tokenizer: Any, max_length: int, prompt: str, *answers: str) -> bool:
    return all(len(_exchange_tokens(tokenizer, prompt, each)) <= max_length for each in answers)
