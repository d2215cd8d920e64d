"""What the child tells its parent."""

import json
import os
from collections.abc import Iterator, Sequence

from voirdire.commands.rubric.propagate.launching import EVENT


def is_leader() -> bool:
    return os.environ.get("RANK", "0") == "0"


def tell(*event: object) -> None:
    if is_leader():
        print(f"\n{EVENT}{json.dumps(event)}", flush=True)


def tracked[Item](activity: str, items: Sequence[Item]) -> Iterator[Item]:
    tell("begin", activity, len(items))
    for item in items:
        yield item
        tell("advance")
