"""Keys that change whenever anything behind them does."""

import hashlib

from voirdire.core.surrogates import json_bytes


def digest(*parts: object) -> str:
    """Of JSON-like values and dataclasses."""
    return hashlib.blake2b(json_bytes(parts), digest_size=16).hexdigest()
