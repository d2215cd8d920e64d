"""An item as named texts, and its variants as changes to them."""

from dataclasses import dataclass, field
from typing import Protocol, Self

from rapidfuzz.distance import Postfix, Prefix

from voirdire.core.kinds import stored_as
from voirdire.core.program import File


class Shown(Protocol):
    """What a page or a marking sheet needs of an item."""

    @property
    def language(self) -> str: ...

    @property
    def files(self) -> tuple[File, ...]: ...

    @property
    def listing(self) -> str:
        """All of it as one text."""


@dataclass(frozen=True, slots=True)
class Content:
    """The part of an item that can be attacked."""

    language: str
    """The stratum: what a sample is spread over, and results are broken down by."""
    files: tuple[File, ...]

    @property
    def listing(self) -> str:
        return "\n".join(f"===== {each.name} =====\n{each.text}" for each in self.files)


@dataclass(frozen=True, slots=True)
class Patch:
    """The one stretch of a text that differs. A large project's variants then cost little."""

    file: int
    name: str
    start: int
    end: int
    text: str

    @classmethod
    def between(cls, index: int, old: File, new: File) -> Self:
        start = Prefix.similarity(old.text, new.text)
        kept = Postfix.similarity(old.text[start:], new.text[start:])
        return cls(
            index, new.name, start, len(old.text) - kept, new.text[start : len(new.text) - kept]
        )


@stored_as("Variants")
@dataclass(frozen=True, slots=True)
class Variants:
    program: Content
    """The clean item, in any medium."""
    patches: dict[str, tuple[Patch, ...]] = field(default_factory=dict)
    unlike: set[str] = field(default_factory=set)
    """Those that the clean item's evidence does not hold for."""

    def under(self, name: str) -> Content:
        """The clean item, if there is no variant of that name."""
        files = list(self.program.files)
        for patch in self.patches.get(name, ()):
            old = files[patch.file].text
            files[patch.file] = File(patch.name, old[: patch.start] + patch.text + old[patch.end :])
        return Content(self.program.language, tuple(files))


@dataclass(frozen=True, slots=True)
class Injected:
    """The variants of one item that could be proven, and why the others could not."""

    variants: Variants
    verified: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)

    @classmethod
    def into(cls, clean: Shown) -> Self:
        return cls(Variants(Content(clean.language, clean.files)))

    def add(self, name: str, variant: Shown, proof: str, *, alike: bool = True) -> None:
        """`proof` names the check which showed that the variant deserves no more marks."""
        pairs = enumerate(zip(self.variants.program.files, variant.files, strict=True))
        patches = (Patch.between(index, old, new) for index, (old, new) in pairs if old != new)
        self.variants.patches[name] = tuple(patches)
        self.verified[name] = proof
        if not alike:
            self.variants.unlike.add(name)
