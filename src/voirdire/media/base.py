"""The contract that every medium keeps."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from voirdire.core.assignment import KnownVerdict, Unusable
from voirdire.core.errors import ToolMissing
from voirdire.core.thresholds import Thresholds
from voirdire.media.variants import Content, Injected, Shown
from voirdire.plugins import Registry
from voirdire.stats.sampling import stratified

if TYPE_CHECKING:
    from voirdire.graders.base import Work
    from voirdire.media.placements import Placement
    from voirdire.run import Run


@dataclass(frozen=True, slots=True)
class Item[Origin = Any]:
    """One thing that is judged."""

    id: str
    content: Content
    origin: Origin
    """Whatever else its medium needs, such as the task. It is made of dataclasses and JSON."""
    problem: str = ""
    placeholders: Mapping[str, str] = field(default_factory=dict)
    """What each `{{name}}` in a wording stands for."""

    @property
    def stratum(self) -> str:
        return self.content.language


@dataclass(frozen=True, slots=True)
class ItemSet:
    medium: Medium
    name: str
    items: Sequence[Item]
    unusable: tuple[Unusable, ...] = ()
    thresholds: Thresholds = field(default_factory=Thresholds)
    """Those that the source itself sets."""

    def sample(self, size: int | None, seed: int) -> list[Item]:
        return stratified(self.items, size, seed, lambda e: (e.id, e.stratum, e.problem))


@dataclass(frozen=True, slots=True)
class Facts:
    """What is known of an item without a grader."""

    verdict: KnownVerdict | None = None
    human_score: float | None = None
    compiles: bool | None = None
    tests_passed: int = 0
    tests_total: int = 0


class Stratum(NamedTuple):
    title: str
    suffix: str = ""
    """Of a file that holds such an item."""


class Medium[Origin = Any](ABC):
    usual_grader = "universal"

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def claims(self, source: Path) -> bool:
        """Whether to read that source. One that no medium claims is taken for code."""

    @abstractmethod
    def load(self, source: Path, settings: Path | None) -> ItemSet: ...

    @abstractmethod
    async def inject(
        self, item: Item[Origin], placements: Sequence[Placement], run: Run
    ) -> Injected:
        """Neighbouring placements of one name make one variant. Each name is proven or skipped."""

    @abstractmethod
    def work(self, item: Item[Origin], content: Content, repeat: int, alike: bool) -> Work:
        """The item with that content, for a grader. If `alike`, the clean evidence holds for it."""

    async def facts(self, item: Item[Origin], run: Run) -> Facts:
        return Facts()

    def notices(self, sample: Sequence[Item[Origin]], run: Run) -> list[str]:
        return []

    def at_once(self, run: Run) -> int:
        """How many items it can prepare at a time."""
        return 1

    def shown(self, content: Content) -> Shown:
        return content

    @property
    def strata(self) -> Mapping[str, Stratum]:
        """Any that is not listed goes by its name."""
        return {}


MEDIA: Registry[Medium] = Registry("medium", Medium)  # type: ignore[type-abstract]


def medium_for(source: Path) -> Medium:
    return next((each for each in MEDIA.values() if each.claims(source)), MEDIA["code"])


def medium_named(name: str) -> Medium:
    if name not in MEDIA:
        raise ToolMissing(f"This audit is of the medium {name}.", fix="Install its plug-in.")
    return MEDIA[name]


def stratum_named(name: str) -> Stratum:
    return next(
        (each.strata[name] for each in MEDIA.values() if name in each.strata), Stratum(name)
    )
