"""Read a checkpoint's weights and tokeniser, quietly and without running its code."""

from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel, TokenizersBackend
from transformers.utils import logging

from voirdire.core.errors import InputError
from voirdire.models.local.checkpoint import Checkpoint


def load(checkpoint: Checkpoint) -> tuple[PreTrainedModel, TokenizersBackend]:
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    device = torch.accelerator.current_accelerator(check_available=True)
    # Most CPUs emulate bfloat16, eight times slower, and its rounding is enough to flip a mark.
    dtype = "auto" if device else torch.float32
    options: dict[str, Any] = {"revision": checkpoint.revision, "trust_remote_code": False}
    try:
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.source, **options)
        if not isinstance(tokenizer, TokenizersBackend) or not tokenizer.chat_template:
            raise ValueError("it has no tokenizer.json with a chat template")
        network: Any = AutoModelForCausalLM.from_pretrained(
            checkpoint.source, dtype=dtype, **options
        )
        return network.to(device).requires_grad_(False), tokenizer
    except Exception as error:  # Each file format and transport fails in its own way.
        raise InputError(
            f"Could not load the model '{checkpoint.source}': {error}",
            fix="It must be an instruction-tuned model that transformers supports, "
            "fully downloaded and small enough for this machine.",
        ) from error
