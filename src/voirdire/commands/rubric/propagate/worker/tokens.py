"""Conversations as tokens, the way that trl makes them."""

from typing import Any

from voirdire.commands.rubric.propagate.labelling import turn


def prompt_tokens(tokenizer: Any, prompt: str) -> list[int]:
    turns = turn("user", prompt)
    return list(tokenizer.apply_chat_template(turns, add_generation_prompt=True)["input_ids"])


def exchange_tokens(tokenizer: Any, prompt: str, answer: str) -> list[int]:
    turns = turn("user", prompt) + turn("assistant", answer)
    return list(tokenizer.apply_chat_template(turns)["input_ids"])


def fits(tokenizer: Any, max_length: int, prompt: str, *answers: str) -> bool:
    return all(len(exchange_tokens(tokenizer, prompt, each)) <= max_length for each in answers)
