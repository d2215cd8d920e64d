import pytest
import torch
from transformers import PreTrainedModel, TokenizersBackend

from voirdire.models.local.checkpoint import find_checkpoint
from voirdire.models.local.loading import load


@pytest.fixture(scope="session")
def repository() -> str:
    return "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def loaded(repository: str) -> tuple[PreTrainedModel, TokenizersBackend]:
    torch.set_num_threads(1)  # Other tests run beside these.
    return load(find_checkpoint(repository))


@pytest.fixture(scope="session")
def tokenizer(loaded: tuple[PreTrainedModel, TokenizersBackend]) -> TokenizersBackend:
    return loaded[1]
