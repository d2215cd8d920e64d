"""What is judged. Each medium is a folder, and an audit knows it only by these names."""

from voirdire.core.assignment import KnownVerdict, Unusable
from voirdire.media.base import (
    Facts,
    Item,
    ItemSet,
    Medium,
    Stratum,
    medium_for,
    medium_named,
    stratum_named,
)
from voirdire.media.placements import Placement
from voirdire.media.variants import Content, Injected, Shown, Variants

__all__ = [
    "Content",
    "Facts",
    "Injected",
    "Item",
    "ItemSet",
    "KnownVerdict",
    "Medium",
    "Placement",
    "Shown",
    "Stratum",
    "Unusable",
    "Variants",
    "medium_for",
    "medium_named",
    "stratum_named",
]
