import pytest

from voirdire.core.assignment import CallTest, RunSettings
from voirdire.testing.comparison import compare_output, compare_value


@pytest.mark.parametrize(
    ("output", "expected", "settings", "status"),
    [
        ("a \nb\n\n", "a\r\nb", {}, "passed"),
        ("a\n", "a\r\n", {"compare": "exact"}, "passed"),
        ("a \n", "a\n", {"compare": "exact"}, "format"),
        ("1\n2", "1 2", {"compare": "tokens"}, "passed"),
        ("yes", "YES", {"ignore_case": True}, "passed"),
        ("sum 3", "Sum: 3.", {}, "format"),
        ("Enter a year (1-9999): leap year", "leap year", {}, "format"),
        ("Enter 2 numbers\nn? Sum: 3", "sum: 3", {}, "format"),
        ("The sum is 6.0", "6", {}, "format"),
        ("x = 100.00\ny = 0.50", "100 0.5", {}, "format"),
        ("not a leap year", "a leap year", {}, "wrong"),
        ("leap year\nnot a leap year", "leap year", {}, "wrong"),
        ("Enter a year: ", "leap year", {}, "wrong"),
        ("max: 3", "min: 3", {}, "wrong"),
        ("11:30", "30", {}, "wrong"),
        ("10", "1", {}, "wrong"),
        ("Sum: 6 7", "6", {}, "wrong"),
        ("12", "1 2", {}, "wrong"),
        ("-1", "1", {}, "wrong"),
        ("1.5", "1 5", {}, "wrong"),
        ("()()", "(())", {}, "wrong"),
        ("#.\n.#", ".#\n#.", {}, "wrong"),
        ("0.3333333", "0.333333333", {"compare": "float"}, "passed"),
        ("1000000001", "1000000000", {"compare": "float"}, "wrong"),
        ("nan", "1.0", {"compare": "float"}, "wrong"),
    ],
)
def test_output(output, expected, settings, status):
    assert compare_output(output, expected, RunSettings(**settings)) == status


def test_values_can_be_close():
    test = CallTest("t", "f()", "{'a': [0.3]}")
    literal = repr({"a": [0.1 + 0.2]})
    assert compare_value(literal, test, RunSettings()) == "wrong"
    assert compare_value(literal, test, RunSettings(compare="float")) == "passed"
