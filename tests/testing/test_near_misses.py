import pytest
from hypothesis import given
from hypothesis import strategies as st

from voirdire.testing.near_misses import differ_in_last_digits, near_misses

PARITY = ("even\n", "odd\n")


@pytest.mark.parametrize(
    ("outputs", "expected", "misses"),
    [
        (["The number is even", "The number is odd"], PARITY, ["wording"] * 2),
        (["Zahl eingebeneven", "Zahl eingebenodd"], PARITY, ["wording"] * 2),
        (["4 is even!", "7 is odd!"], PARITY, ["wording"] * 2),
        (["It is odd", "It is even"], PARITY, [None] * 2),
        (["Twice is 8", "Twice is 15"], ("N: Twice is 8", "N: Twice is 14"), ["wording", None]),
        (["not prime", "prime"], ("prime", "not prime"), [None] * 2),
        (["impossible", "possible"], ("possible", "impossible"), [None] * 2),
        (["0.3333333333333333", "0.4"], ("0.333333", "0.5"), ["digits", None]),
        (["1 2 3", "-5"], ("2", "5"), [None] * 2),
        (["anything", ""], ("", "5"), [None] * 2),
    ],
)
def test_near_misses(outputs, expected, misses):
    assert near_misses(outputs, ["4", "7"], expected) == misses


@pytest.mark.parametrize(
    ("a", "b", "is_near"),
    [
        ("0.30000000000000004", "0.3", True),
        ("2.67", "2.66", True),
        ("1e+06", "1000000.4", True),
        ("3", "3.5", False),
        ("1000000007", "1000000008", False),
        ("2.67", "2.76", False),
    ],
)
def test_last_digits(a, b, is_near):
    assert differ_in_last_digits(a, b) == differ_in_last_digits(b, a) == is_near


@given(st.text("abc é:>\n", min_size=1), st.lists(st.integers(), min_size=2, unique=True))
def test_a_number_is_found_after_any_prompt_and_another_number_is_not(words, answers):
    expected, inputs = tuple(map(str, answers)), [""] * len(answers)
    outputs = [f"Give {words} {each}" for each in answers]
    assert all(near_misses(outputs, inputs, expected))
    assert not any(near_misses([*outputs[1:], outputs[0]], inputs, expected))


@given(st.text("0123456789.e-+ ٣x\n"), st.text("0123456789.e-+ ٣x\n"))
def test_any_output_can_be_read(output, expected):
    assert near_misses([output], [""], (expected,))[0] in ("wording", "digits", None)
