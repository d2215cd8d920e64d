"""Asking again for what failed."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from voirdire.core.concurrency import for_each
from voirdire.core.grade import Outcome, Ungraded
from voirdire.models.asking import WORTH_ASKING_AGAIN

_PASSES = 3
"""As in the paper's appendix E."""


async def in_passes[Item](
    items: Sequence[Item], work: Callable[[Item], Awaitable[Iterable[Outcome | None]]], at_once: int
) -> None:
    """Go through the items, and then again through those with an outcome worth asking again."""
    unsettled: list[Item] = []

    async def attempt(item: Item) -> None:
        if not WORTH_ASKING_AGAIN.isdisjoint(await work(item)):
            unsettled.append(item)

    for _ in range(_PASSES):
        await for_each(items, attempt, at_once)
        items, unsettled = unsettled, []


async def persistently[Item](ask: Callable[[], Awaitable[Item | Ungraded]]) -> Item | Ungraded:
    """The same, for one question."""
    for _ in range(_PASSES):
        answer = await ask()
        if not isinstance(answer, Ungraded) or answer.outcome not in WORTH_ASKING_AGAIN:
            break
    return answer
