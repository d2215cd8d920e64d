"""Preference pairs, from files and data sets."""

from voirdire.preferences.loading import Pairs, load_pairs
from voirdire.preferences.splits import prompt_key, split_of

__all__ = ["Pairs", "load_pairs", "prompt_key", "split_of"]
