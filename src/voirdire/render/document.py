"""What a result says, as plain values. The terminal, the page and the files are made from it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from voirdire.render.charts import Chart

PAGE = "report.html"
"""The name of the page in a run's folder."""

type Tone = Literal["plain", "strong", "faint", "good", "doubtful", "bad"]


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    tone: Tone = "plain"
    indent: int = 0
    """In the terminal, of every line."""


@dataclass(frozen=True, slots=True)
class Line(Text):
    """It holds a path or a command, so the terminal keeps it in one piece for copying."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Link(Text):
    """In a page, it opens the folded section with that anchor."""

    anchor: str


@dataclass(frozen=True, slots=True)
class Headline:
    """The answer, what qualifies it, and what to do next."""

    text: str
    tone: Tone
    details: Sequence[str | Text] = ()
    next_steps: Sequence[str] = ()
    """What stands between backticks is set as code. The terminal prints them last of all."""
    command: str = ""
    """To run after those steps."""


@dataclass(frozen=True, slots=True)
class Bullets:
    sentences: Sequence[str | Text]
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Table:
    """A heading that starts with `>` heads a column of figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str | Text]]
    caption: str = ""
    name: str = ""
    """With a name, it is also written to the run's files of tables."""
    prose: bool = False
    """Its cells hold sentences, so they wrap, and stack on a phone."""


@dataclass(frozen=True, slots=True)
class Figure:
    """The terminal leaves it out."""

    chart: Chart
    caption: str = ""
    name: str = ""
    """Of its files."""


@dataclass(frozen=True, slots=True)
class Quote:
    """Someone's text, with its lines and spaces kept."""

    text: str
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Listing:
    """Runs of lines in a fixed-width font. A page highlights those that are doubtful."""

    runs: Sequence[Text]


@dataclass(frozen=True, slots=True)
class Passage:
    old: str
    new: str
    edited: bool
    remark: str = ""
    """A passage that has one is highlighted."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A text with its changes marked up. The terminal leaves it out."""

    passages: Sequence[Passage]


@dataclass(frozen=True, slots=True)
class SideBySide:
    """Where there is room. In the terminal they follow each other."""

    blocks: Sequence[Block]


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    blocks: Sequence[Block]
    page_only: bool = False
    folded: bool = False
    label: str = ""
    """Stands out before the title of a folded section."""
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class PageOnly:
    """Blocks that are made only when a page is, so that the terminal does not pay for them."""

    make: Callable[[], Iterable[Block]]


@dataclass(frozen=True, slots=True)
class TerminalOnly:
    blocks: Sequence[Block]


type Content = Text | Headline | Bullets | Table | Figure | Quote | Listing | Edit
type Block = Content | SideBySide | Section | PageOnly | TerminalOnly


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    """Of the page. In the terminal, the command that was typed stands in its place."""
    blocks: Sequence[Block]
