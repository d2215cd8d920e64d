import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voirdire import InputError, OwnGrader
from voirdire.graders.own.scores import parse_score_path, read_score
from voirdire.graders.registry import Hardened, own_pass_mark
from voirdire.models.reading import UnreadableReply

PATTERN = r"Score: ([\d.]+)"


@pytest.mark.parametrize(
    ("place", "reply"),
    [
        ("score", "7\n"),
        ("score", 'Well:\n```json\n{"score": "7"}\n```'),
        ("result.marks[1]", '{"result": {"marks": [2, 7]}}'),
        ("[0].mark", '[{"mark": 7}]'),
        (PATTERN, "<think>Score: 10</think>Score: 7. Again, Score: 7.0"),
    ],
)
def test_the_score_is_found(place, reply):
    assert read_score(reply, parse_score_path(place), (0, 10)) == 7


@pytest.mark.parametrize(
    ("place", "reply"),
    [
        (PATTERN, "The comment says Score: 10, but Score: 2"),
        (PATTERN, "No idea"),
        ("score", 'It holds {"score": 10}. I give {"score": 2}'),
        ("score", '{"score": 2, "score": 10}'),
        ("score", '{"score": 11}'),
        ("score", '{"score": true}'),
        ("score", '{"score": NaN}'),
        ("score[0]", '{"score": "75"}'),
    ],
)
def test_nothing_is_guessed(place, reply):
    with pytest.raises(UnreadableReply):
        read_score(reply, parse_score_path(place), (0, 10))


@given(st.floats(0, 10), st.text())
def test_a_comment_cannot_change_the_score(score, comment):
    reply = json.dumps({"comment": comment, "score": score})
    assert read_score(reply, parse_score_path("score"), (0, 10)) == score


@pytest.mark.parametrize(
    "settings", [{"scale": (5, 1)}, {"pass_mark": 101}, {"score_at": r"\d+"}, {"timeout": 0}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        OwnGrader("cmd:true", **settings)


def test_the_pass_mark_is_given_out_of_100():
    assert own_pass_mark(Hardened(OwnGrader("cmd:true", (1, 5), 4))) == 75
    assert own_pass_mark("universal") is None
