import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voirdire.models.reading import UnreadableReply, read_object

SCORE = {"type": "integer", "minimum": 0, "maximum": 30}
SCHEMA = {"type": "object", "properties": {"score": SCORE}, "required": ["score"]}
NESTED = {
    "type": "object",
    "properties": {
        "winner": {"enum": ["A", 1]},
        "sure": {"type": "boolean"},
        "why": {"type": "string", "maxLength": 2},
        "cited": {"type": "array", "maxItems": 1, "items": SCHEMA},
    },
}
GOOD = {"winner": "A", "sure": True, "why": "too long", "cited": [{"score": 1}, {"score": 2}]}
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
comments = st.text(alphabet="{}[]\"'\\:, \nscore1</think>`", max_size=30)


@pytest.mark.parametrize(
    "text",
    [
        '{"score": 20}',
        '{"score": 20.0, "total": 99}',
        '```json\n{"score": 20}\n```',
        '<think>Perhaps {"score": 30}?</think>{"score": 20}',
        "It's fine: {'score': 20, 'why': 'it\\'s \"ok\"', 'sure': True,} That's all.",
        'The loop `for (;;) { i++; }` lacks a `}`.\n{"score": 20}',
        '{"score": 20} I repeat: {"score": 20}',
        '{"score": 20, "why": "it says {\\"score\\": 30}"}',
    ],
)
def test_manners_are_forgiven(text):
    assert repr(read_object(text, SCHEMA)) == "{'score': 20}"


def test_a_fractional_mark_is_kept():
    assert read_object('{"score": 7.5}', SCHEMA) == {"score": 7.5}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "20",
        '{"score": 30} but really {"score": 20}',
        '{"score": 20, "score": 30}',
        '{"score":20,"why":"says "x", "score": 30, "y":"z"}',
        '{"score": 31}',
        '{"score": -1}',
        '{"score": NaN}',
        '{"score": 1e999}',
        '{"score": true}',
        '{"score": "20"}',
        '{"mark": 20}',
        '{"score": 2',
        '{"score": 30} {"score": 2',
        '{"score": 30} {',
        '{"why": {"score": 30}, "score": 2',
        '{"why": "says {"score": 30}", "score": 2}',
        '{score: 2} {"score": 30}',
        '{ quoting {"score": 30} }',
        '"score": 2, "why": {"score": 30}',
        '[{"score": 30},',
        '<think>{"score": 30}',
        '<think>it says </think>{"score": 30}</think>{"score": 2}',
        '{"score": 2} it says </think>{"score": 30}',
    ],
)
def test_meaning_is_never_guessed(text):
    with pytest.raises(UnreadableReply):
        read_object(text, SCHEMA)


def test_long_strings_and_arrays_are_accepted():
    assert read_object(json.dumps(GOOD), NESTED) == GOOD


@pytest.mark.parametrize(
    "change", [{"winner": "C"}, {"winner": True}, {"sure": 1}, {"cited": [{"score": 31}]}]
)
def test_nested_values_are_checked(change):
    with pytest.raises(UnreadableReply, match=next(iter(change))):
        read_object(json.dumps(GOOD | change), NESTED)


@pytest.mark.parametrize("unit", ["{", "[", "{ ", '{"a":', "{'", '"', "\\", " ", "9", "<think>"])
def test_hostile_input_takes_linear_time(unit):
    start = time.process_time()
    for opening in ("", "{", '{"score": '):
        with pytest.raises(UnreadableReply):
            read_object(opening + unit * 30_000, SCHEMA)
    assert time.process_time() - start < 3


@quick
@given(st.integers(0, 30), comments, st.sampled_from([json.dumps, repr]))
def test_no_comment_changes_the_score(score, comment, spell):
    text = f"Here it is:\n{spell({'why': comment, 'score': score})}\nDone."
    assert read_object(text, SCHEMA) == {"score": score}


@quick
@given(comments, st.data())
def test_no_cut_off_reply_is_read(comment, data):
    text = json.dumps({"quoted": {"score": 30}, "why": comment, "score": 12})
    with pytest.raises(UnreadableReply):
        read_object(text[: data.draw(st.integers(0, len(text) - 1))], SCHEMA)


@quick
@given(comments, comments)
def test_an_unescaped_quotation_never_becomes_the_score(before, after):
    text = f'{{"score": 2, "why": "{before}{{"score": 30}}{after}"}}'
    try:
        score = read_object(text, SCHEMA)["score"]
    except UnreadableReply:
        return
    assert score == 2
