"""A function of the Python API, with the options that were typed for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

from voirdire.core.errors import RunStopped


@dataclass(frozen=True, slots=True)
class Call:
    function: Callable[..., Any]
    keywords: dict[str, Any]
    others: Sequence[str]
    """Options that were typed for another of the command's functions."""

    def __call__(self, *arguments: object, then: Callable[[Any], Any] = lambda it: it) -> Any:
        """Under a progress bar, if it reports progress. `then` is done under the bar too."""
        if "progress" not in signature(self.function).parameters:
            return then(self.function(*arguments, **self.keywords))
        from voirdire.core.interruption import Terminated
        from voirdire.render.progress_bar import ProgressBar

        try:
            with ProgressBar() as bar:
                return then(self.function(*arguments, **self.keywords, progress=bar))
        except KeyboardInterrupt, Terminated:
            raise RunStopped("Interrupted.", fix="The same command carries on.") from None
