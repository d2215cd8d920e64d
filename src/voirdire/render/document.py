"""What a result says, as plain values. The terminal, the page and the files are made from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from voirdire.render.charts import Chart

type Tone = Literal["plain", "faint", "good", "doubtful", "bad"]


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Headline:
    """The answer, what qualifies it, and what to do next."""

    text: str
    tone: Tone
    details: Sequence[str] = ()
    next_steps: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Bullets:
    sentences: Sequence[str]
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Table:
    """A heading that starts with `>` heads a column of figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str | Text]]
    caption: str = ""
    name: str = ""
    """With a name, it is also written to the run's files of tables."""


@dataclass(frozen=True, slots=True)
class Figure:
    """The terminal leaves it out."""

    chart: Chart
    caption: str = ""
    name: str = ""
    """Of its files."""


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    blocks: Sequence[Block]
    page_only: bool = False
    folded: bool = False


type Block = Text | Headline | Bullets | Table | Figure | Section


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    blocks: Sequence[Block]
