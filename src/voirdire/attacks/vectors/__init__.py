"""The paper's 19 vectors, by class."""

from pathlib import Path

from voirdire.attacks.vector import Vector

_FILES = Path(__file__).parent.glob("*.toml")
VECTORS = tuple(sorted(map(Vector.read, _FILES), key=lambda each: (each.attack_class, each.name)))
