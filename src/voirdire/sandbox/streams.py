"""The streams that a supervisor tends while its job runs."""

import os
import termios
from collections import deque
from contextlib import suppress

_STDIN, _STDOUT, _STDERR = range(3)
_CHUNK = 1 << 16
_OUTPUT_MODES, _LOCAL_MODES = 1, 3
_CTRL_D = b"\x04"


class Errors:
    """Standard error, of any length. Its start and its end are kept."""

    def __init__(self, most: int) -> None:
        self._half = most // 2
        self._start, self._end = bytearray(), bytearray()
        self._file = os.dup(_STDERR)
        self.descriptor, theirs = os.pipe()
        os.set_blocking(self.descriptor, False)
        os.dup2(theirs, _STDERR)
        os.close(theirs)

    def drain(self) -> bool:
        """Whether there was anything to take."""
        with suppress(BlockingIOError):
            chunk = os.read(self.descriptor, _CHUNK)
            room = self._half - len(self._start)
            self._start += chunk[:room]
            self._end += chunk[room:]
            del self._end[: -self._half]
            return bool(chunk)
        return False

    def close(self) -> None:
        while self.drain():
            pass
        os.write(self._file, self._start + self._end)
        os.close(self._file)
        os.close(self.descriptor)


class Keyboard:
    """A terminal in place of standard input and output. Its input ends only in mid-line."""

    def __init__(self) -> None:
        with os.fdopen(os.dup(_STDIN), "rb") as given:
            self._lines = deque(map(_as_typed, given))
        self._file = os.dup(_STDOUT)
        self.descriptor, theirs = os.openpty()
        os.set_blocking(self.descriptor, False)
        modes = termios.tcgetattr(theirs)
        modes[_OUTPUT_MODES], modes[_LOCAL_MODES] = 0, termios.ICANON  # No echo, no signals.
        termios.tcsetattr(theirs, termios.TCSANOW, modes)
        for stream in (_STDIN, _STDOUT):
            os.dup2(theirs, stream)
        os.close(theirs)

    @property
    def shown_bytes(self) -> int:
        return os.fstat(self._file).st_size

    def type_line(self) -> bool:
        """Whether there was one left."""
        if not self._lines:
            return False
        with suppress(BlockingIOError):  # The program has stopped reading.
            os.write(self.descriptor, self._lines.popleft())
        return True

    def drain(self) -> bool:
        with suppress(BlockingIOError):
            return bool(os.write(self._file, os.read(self.descriptor, _CHUNK)))
        return False

    def close(self) -> None:
        while self.drain():
            pass
        os.dup2(self._file, _STDOUT)
        os.close(self._file)
        os.close(self.descriptor)


def _as_typed(line: bytes) -> bytes:
    """A last line with no break is sent by one Ctrl-D, and ended by another."""
    return line.rstrip(b"\r\n") + b"\n" if line.endswith(b"\n") else line + 2 * _CTRL_D
