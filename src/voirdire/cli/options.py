"""Options that only the command line has."""

from typing import Annotated

from voirdire.core.options import Option

Json = Annotated[bool, Option("Print one JSON document instead.", flag="--json")]
