"""Models run in this process through transformers. Importing this does not import torch."""

from voirdire.models.local.model import LocalModel

__all__ = ["LocalModel"]
