"""All that training needs, checked before a judge is paid."""

import json
from importlib.util import find_spec
from pathlib import Path

from voirdire.commands.rubric.propagate.selection import Selection
from voirdire.commands.rubric.propagate.settings import Training
from voirdire.core.errors import InputError, missing_extra
from voirdire.models.local.checkpoint import Checkpoint, find_checkpoint

_TRAIN_EXTRA = ("torch", "transformers", "trl", "peft", "accelerate", "datasets")


def check_trainable(selection: Selection, training: Training, gpus: int) -> None:
    if not all(map(find_spec, _TRAIN_EXTRA)):
        raise missing_extra("train", "Without --labels-only, this")
    if not selection.held_out:
        raise InputError("No pair falls in the test split.", fix="Give more pairs.")
    if gpus < 1 or training.batch % (gpus * training.micro_batch):
        raise InputError(
            f"A batch of {training.batch} cannot be shared among {gpus} devices "
            f"that take {training.micro_batch} at a time."
        )
    if gpus > 1:
        import torch

        found = torch.accelerator.device_count() if torch.accelerator.is_available() else 0
        if found < gpus:
            raise InputError(f"--gpus asks for {gpus} GPUs, and this machine has {found}.")


def find_policy(name: str) -> Checkpoint:
    if not name.startswith("hf/"):
        raise InputError(
            f"Cannot train {name!r}.", fix="Name a policy as hf/ORG/NAME or hf/FOLDER."
        )
    return find_checkpoint(name.removeprefix("hf/"))


def find_reward_model(name: str) -> Checkpoint:
    """Any other kind of model would load with a random head, and give scores that mean nothing."""
    from huggingface_hub import hf_hub_download

    found = find_checkpoint(name.removeprefix("hf/"))
    path = Path(found.source, "config.json")
    if not path.is_file():
        path = Path(hf_hub_download(found.source, "config.json", revision=found.revision))
    try:
        config = json.loads(path.read_bytes())
        classifies = config["architectures"][0].endswith("ForSequenceClassification")
        if classifies and len(config["id2label"]) == 1:
            return found
    except ValueError, LookupError, TypeError:
        pass
    raise InputError(
        f"{name} is not a reward model.", fix="Name a sequence classifier with one output."
    )
