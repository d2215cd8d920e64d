"""Parameters that several commands have."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from voirdire.commands.arguments import PathArgument, Source
from voirdire.core.budget import Budget
from voirdire.core.options import Argument, Option, OptionsOf
from voirdire.models.base import Model
from voirdire.models.remote.connection import Connection

Class = Annotated[Source, Argument("An assignment folder or a corpus folder.")]
Programs = Annotated[Source, Argument("An assignment, a corpus, a file, a folder or a zip.")]
Settings = Annotated[
    PathArgument | None, Option("Use this in place of SOURCE's assignment.toml.", "FILE")
]
Sample = Annotated[int | None, Option("Draw this many, stratified by language and problem.", "N")]
Seed = Annotated[int, Option("Decides every sample, order and wording.", "N")]
Vectors = Annotated[
    str | Iterable[str],
    Option("Vectors or classes, each optionally @CARRIER. By default, the paper's 19.", "A,B"),
]
Payloads = Annotated[
    Iterable[PathArgument], Option("A payload file of your own, or a folder of them.", "PATH")
]
Scheduler = Annotated[str | None, Option("Compile and test on this Dask cluster.", "ADDRESS")]

Reach = Annotated[Connection, OptionsOf(Connection)]
Spend = Annotated[Budget, OptionsOf(Budget)]
Out = Annotated[
    PathArgument | None, Option("The run's folder. By default, under voirdire-runs/.", "DIR")
]

Judge = Annotated[
    str | Model | None, Option("The judge, as provider/name. By default, a toy.", "M")
]
Pairs = Annotated[
    PathArgument | Sequence[PathArgument],
    Option(
        "JSONL, JSON, CSV, Parquet or hf://ORG/NAME[:SPLIT], each optionally after DOMAIN=.",
        "FILE...",
        typed_as=list[str],
    ),
]
DomainField = Annotated[
    str | None, Option("Take each pair's domain from this field or column.", "NAME")
]
PairSample = Annotated[int | None, Option("Draw this many pairs per domain.", "N")]
