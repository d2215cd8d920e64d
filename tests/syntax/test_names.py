import pytest

from tests.support.data import program
from voirdire.syntax.names import Names


def owners(language, code, spelling):
    """Whose each occurrence of a name is."""
    names = Names(program(language, code))

    def owner(symbol):
        if symbol is None:
            return "library"
        return "shared" if symbol.shared else "own" if symbol.roles else "undeclared"

    tokens = enumerate(names.sources[0].tokens)
    return [owner(names.symbols[0].get(index)) for index, token in tokens if token.text == spelling]


@pytest.mark.parametrize(
    ("language", "code", "spelling", "expected"),
    [
        ("python", "def f():\n    sum = 0\n    return sum\nsum([1])", "sum", "own own library"),
        ("python", "sum = sum([1])\nprint(sum)", "sum", "shared shared shared"),
        ("python", "def f(key):\n    return sorted([], key=key)", "key", "own library own"),
        ("python", "from math import sqrt\nsqrt(2)", "sqrt", "library library"),
        ("python", "sqrt(2)", "sqrt", "undeclared"),
        ("cpp", "int f() { int size = v.size(); return size; }", "size", "own library own"),
        ("cpp", "void f() { { int count; } count(a, b, 1); }", "count", "own library"),
        ("cpp", "struct E : std::exception { const char *what(); };", "what", "shared"),
        ("cpp", "#define rep(i,n) for(;;)\nvoid f() { rep(k, 3) g(k); }", "k", "own own"),
        ("c", "int printf(const char *, ...);", "printf", "library"),
        ("c", "struct s { int rem; }; int f() { return d.rem; }", "rem", "shared shared"),
        ("java", "class A { int size; int f() { return l.size(); } }", "size", "own library"),
        ("java", "class A { static int max() { return Math.max(1, 2); } }", "max", "own library"),
        ("java", "class A { public String toString() { return null; } }", "toString", "shared"),
    ],
)
def test_whose_name(language, code, spelling, expected):
    assert owners(language, code, spelling) == expected.split()
