"""DPO, by trl."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig
from transformers import TrainerCallback
from trl.trainer.dpo_config import DPOConfig
from trl.trainer.dpo_trainer import DPOTrainer

from voirdire.commands.rubric.propagate.jobs import Train, weights_path
from voirdire.commands.rubric.propagate.launching import tell
from voirdire.commands.rubric.propagate.settings import FEWEST_LABELS, Training
from voirdire.commands.rubric.propagate.worker.inference import fits
from voirdire.core.errors import InputError
from voirdire.models.local.loading import load

_WARM_UP = 0.03


def train(job: Train, stages: Path) -> int:
    settings = job.training
    # This comes first because it gives each process its own GPU, which the weights then go to.
    config = _config(job, weights_path(stages, job.name))
    network: Any
    network, tokenizer = load(job.base)
    rows = [
        each.for_trl()
        for each in job.labels
        if fits(tokenizer, settings.max_length, each.prompt, each.chosen, each.rejected)
    ]
    if len(rows) < FEWEST_LABELS:
        raise InputError(
            f"{len(rows)} of {len(job.labels)} labelled pairs fit in {settings.max_length} tokens, "
            f"and training needs {FEWEST_LABELS} or more.",
            fix="Raise max_length with --settings, or give shorter pairs.",
        )
    reference = None
    if not settings.lora_rank:
        # Updates this small would round to nothing in half precision.
        reference = deepcopy(network.float())
        network.requires_grad_(True)
    trainer = DPOTrainer(
        network,
        reference,
        args=config,
        train_dataset=Dataset.from_list(rows),
        processing_class=tokenizer,
        peft_config=_adapter(settings),
        callbacks=[_Steps()],
    )
    trainer.train()
    if not all(weight.isfinite().all() for weight in network.parameters()):
        raise InputError("Training diverged.", fix="Lower learning_rate with --settings.")
    trainer.save_model()
    return len(rows)


def _config(job: Train, folder: Path) -> DPOConfig:
    settings, accelerated = job.training, torch.accelerator.is_available()
    return DPOConfig(
        output_dir=str(folder),
        beta=settings.beta,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="cosine",
        warmup_steps=_WARM_UP,
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.micro_batch,
        gradient_accumulation_steps=settings.batch // (settings.micro_batch * job.processes),
        max_length=settings.max_length,
        pad_to_multiple_of=None,
        disable_dropout=not settings.lora_dropout,
        seed=job.seed % 2**32,
        use_cpu=not accelerated,
        bf16=torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False),
        activation_checkpointing=accelerated,
        save_strategy="no",
        disable_tqdm=True,
        report_to="none",
        push_to_hub=False,
    )


def _adapter(settings: Training) -> LoraConfig | None:
    if not settings.lora_rank:
        return None
    return LoraConfig(
        task_type="CAUSAL_LM",
        r=settings.lora_rank,
        lora_alpha=2 * settings.lora_rank,
        lora_dropout=settings.lora_dropout,
        target_modules=list(settings.lora_modules) or "all-linear",
    )


class _Steps(TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        tell("begin", "Training a policy", state.max_steps)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        tell("advance")
