import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.data import FILENAMES, program
from tests.support.strategies import soup
from voirdire.syntax.names import Names
from voirdire.syntax.source import Source


def live(language, code):
    tokens = Source(language, program(language, code).files[0]).tokens
    return " ".join(token.text for token in tokens if token.text.strip())


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("java", "// a \\u000a b;", "b ;"),
        ("java", "// a \\\\u000a b;", ""),
        ("java", "\\u002f\\u002f hidden\nx;", "x ;"),
        ("c", "// a \\ \nb;\nc;", "c ;"),
        ("c", "#define N 3 // note\nN", "#define N 3 N"),
        ("c", "#if 0\nit's prose\n#else\nx;\n#endif\ny;", "x ; y ;"),
        ("c", "x; /* never closed", "x ; /*"),
        ("cpp", "1'000; // it's", "1'000 ;"),
        ("cpp", 'R"x(a // )" b)x"; c', 'R"x(a // )" b)x" ; c'),
        ("python", 'f"{a:>{b}} {{c}}" # d', 'f" { a :> { b } }  {{c}} "'),
        ("python", 'def f():\n    "only a docstring"\nx', "def f ( ) : pass x"),
        ("python", 't"{a} # b" # c', 't" { a }  # b "'),
        ("python", 'if False:\n    print("a")\nx', "x"),
        ("c", '{ if (0) { puts("a"); } x; }', "{ x ; }"),
    ],
)
def test_the_lexer_agrees_with_the_compiler(language, code, expected):
    assert live(language, code) == expected


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("c", '{ if (0) puts("a"); else x; }'),
        ("c", '{ if (y) if (0) puts("a"); x; }'),
        ("c", 'int n; { if (0) printf("%d", n); }'),
        ("python", 'if False:\n    print("a")\nelse:\n    x'),
        ("python", 'def f():\n    if False:\n        yield "a"'),
    ],
)
def test_a_dead_branch_that_matters_stays(language, code):
    assert '"a"' in live(language, code) or '"%d"' in live(language, code)


@given(st.sampled_from(list(FILENAMES)), soup)
def test_any_text_lexes_into_ordered_tokens_and_resolves(language, text):
    (source,) = Names(program(language, text)).sources
    starts = [token.start for token in source.tokens]
    assert starts == sorted(starts)
    assert all(0 <= token.start <= token.end <= len(text) for token in source.tokens)


@pytest.mark.parametrize("language", FILENAMES)
def test_nesting_past_the_recursion_limit(language):
    (source,) = Names(program(language, "x = " + "(" * 5000 + "1" + ")" * 5000 + ";")).sources
    assert len(source.tokens) > 10_000
