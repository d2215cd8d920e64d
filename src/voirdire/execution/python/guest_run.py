"""Runs in the sandbox: `guest_run.py PRELUDE ENTRY [CALL]`.

With a call, standard output carries the returned value as a literal and nothing else. The program
could write one there itself, but it is never told the expected one, so that is no better than
returning it.
"""

import os
import sys

# Each gives the builtin value inside an instance of a subclass, and runs none of its methods.
_SCALARS = {
    int: int.__pos__,
    float: float.__pos__,
    complex: complex.__pos__,
    str: str.__str__,
    bytes: bytes.__bytes__,
}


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
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as result:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        value = eval(call.strip(), run("submission", prelude, entry))
        result.write(repr(plain(value)))


def main(prelude: str, entry: str, call: str | None = None) -> None:
    sys.argv = [entry]
    sys.path[:0] = [entry.rpartition("/")[0], f"{prelude.rpartition('/')[0]}/source"]
    if call is None:
        run("__main__", prelude, entry)
    else:
        answer(call, prelude, entry)


if __name__ == "__main__":
    main(*sys.argv[1:])
