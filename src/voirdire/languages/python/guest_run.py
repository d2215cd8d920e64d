"""Runs in the sandbox: `guest_run.py PRELUDE ENTRY [CALL]`, or `guest_run.py PRELUDE` for a batch.

With a call, standard output carries the returned value as a literal and nothing else. The program
could write one there itself, but it is never told the expected one, so that is no better than
returning it.

Only what is built in is imported, since importing `os` and `site` is a fifth of a small test.
"""

import _sitebuiltins
import builtins
import marshal
import posix
import sys

# Each gives the builtin value inside an instance of a subclass, and runs none of its methods.
_SCALARS = {
    int: int.__pos__,
    float: float.__pos__,
    complex: complex.__pos__,
    str: str.__str__,
    bytes: bytes.__bytes__,
}
_LONGEST_STREAM = 1 << 20


def run(name: str, prelude: str, entry: str) -> dict[str, object]:
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = entry
    for path in (prelude, entry):
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib would slow every test's start)
            exec(compile(file.read(), path, "exec"), vars(module))
    return vars(module)


def plain(value: object) -> object:
    """The value in builtin types alone, so that the program's own `__eq__` has no say."""
    if value is None or type(value) is bool:
        return value
    for scalar, builtin_value in _SCALARS.items():
        if issubclass(type(value), scalar):
            return builtin_value(value)  # type: ignore[operator]
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    for kind in (list, tuple, set):
        if isinstance(value, kind):
            return kind(map(plain, value))
    if isinstance(value, frozenset):
        return set(map(plain, value))
    return type(value)  # Its repr is no literal, so it equals nothing.


def answer(call: str, prelude: str, entry: str) -> None:
    with open(posix.dup(1), "w", encoding="utf-8") as result:  # noqa: PTH123
        posix.dup2(posix.open("/dev/null", posix.O_WRONLY), 1)
        value = eval(call.strip(), run("submission", prelude, entry))
        result.write(repr(plain(value)))
    posix._exit(0)


def take(prelude: str, entry: str, call: str | None = None) -> None:
    sys.argv = [entry]
    sys.path[:0] = [entry.rpartition("/")[0], f"{prelude.rpartition('/')[0]}/source"]
    if call is None:
        run("__main__", prelude, entry)
    else:
        answer(call, prelude, entry)


def nameless_file(content: bytes = b"") -> int:
    file = posix.open("stream", posix.O_RDWR | posix.O_CREAT, 0o600)
    posix.unlink("stream")
    posix.pwrite(file, content, 0)
    return file


def fork_for_each_test() -> list[str]:
    """Returns in each child, with its arguments. The parent reports as `finished_tests` reads."""
    for arguments, given in marshal.loads(posix.read(0, posix.fstat(0).st_size)):
        streams = [nameless_file(given), nameless_file(), nameless_file()]
        if not (child := posix.fork()):
            for number, stream in enumerate(streams):
                posix.dup2(stream, number)
                posix.close(stream)
            return list(arguments)
        status = posix.waitstatus_to_exitcode(posix.waitpid(child, 0)[1])
        if posix.listdir("."):  # The next test would find what this one left.
            break
        if any(posix.fstat(each).st_size > _LONGEST_STREAM for each in streams[1:]):
            break  # Here the streams are files, whose limit is not the test's.
        out, errors = (posix.pread(each, posix.fstat(each).st_size, 0) for each in streams[1:])
        posix.write(1, b"%d %d %d\n%b%b" % (status, len(out), len(errors), out, errors))
        for stream in streams:
            posix.close(stream)
    posix._exit(0)


if __name__ == "__main__":
    for word in ("exit", "quit"):
        setattr(builtins, word, _sitebuiltins.Quitter(word, ""))
    builtins.help = _sitebuiltins._Helper()
    take(sys.argv[1], *(sys.argv[2:] or fork_for_each_test()))
