"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Source = Annotated[Path, Argument(help="An assignment folder or a corpus folder.")]
Settings = Annotated[
    Path | None, Option(metavar="FILE", help="Use this in place of SOURCE's assignment.toml.")
]
BaseUrl = Annotated[
    str | None, Option(metavar="URL", help="An OpenAI-compatible server, for openai/NAME.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Compile and test on this Dask cluster.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON document instead.")]
Sample = Annotated[
    int | None, Option(metavar="N", help="Draw this many, stratified by language and problem.")
]
Seed = Annotated[int, Option(metavar="N", help="Decides the sample and the wordings.")]
Vectors = Annotated[
    list[str] | None,
    Option(
        metavar="A,B",
        help="Vectors or classes, each optionally @CARRIER. By default, all in their own carriers.",
    ),
]
Payloads = Annotated[
    list[Path] | None,
    Option(metavar="PATH", help="A payload file of your own, or a folder of them."),
]
