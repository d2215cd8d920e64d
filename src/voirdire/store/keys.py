"""Keys that change whenever anything behind them does."""

import hashlib

from pydantic_core import to_json


def digest(*parts: object) -> str:
    """Of JSON-like values and dataclasses."""
    return hashlib.blake2b(to_json(parts), digest_size=16).hexdigest()
