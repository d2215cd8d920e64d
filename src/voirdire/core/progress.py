"""How long work tells its caller where it is."""

from typing import Protocol


class Progress(Protocol):
    def begin(self, activity: str, total: int) -> None: ...

    def advance(self, steps: int = 1) -> None: ...

    def spent(self, dollars: float) -> None: ...

    def note(self, message: str) -> None:
        """Something that the user should know now, such as a retry."""


class Silent:
    def begin(self, activity: str, total: int) -> None:
        pass

    def advance(self, steps: int = 1) -> None:
        pass

    def spent(self, dollars: float) -> None:
        pass

    def note(self, message: str) -> None:
        pass


SILENT = Silent()
