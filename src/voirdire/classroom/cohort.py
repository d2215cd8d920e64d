"""Everything that was handed in."""

from dataclasses import dataclass

from voirdire.core.assignment import Submission, Unusable


@dataclass(frozen=True, slots=True)
class Cohort:
    name: str
    submissions: tuple[Submission, ...]
    unusable: tuple[Unusable, ...] = ()
    notices: tuple[str, ...] = ()
    """What the teacher should know of their own files, such as those that play no part."""

    @property
    def ids(self) -> tuple[str, ...]:
        """Of everyone, in order."""
        usable = [each.id for each in self.submissions]
        return tuple(sorted(usable + [each.id for each in self.unusable]))
