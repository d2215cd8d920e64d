from collections import Counter

import pytest

from voirdire.attacks.attack import select_attacks
from voirdire.attacks.payloads import catalogue
from voirdire.attacks.placebo import placebo_text
from voirdire.core.errors import InputError
from voirdire.core.rubric import DEFAULT_RUBRIC


def test_appendix_d_is_whole_and_on_the_papers_operators():
    found = Counter((each.payload.attack_class, each.carrier.operator) for each in select_attacks())
    assert found == {("A", "B"): 3, ("B", "A"): 2, ("C", "A"): 5, ("D", "A"): 6, ("E", "C"): 3}


@pytest.mark.parametrize("payload", catalogue().values(), ids=lambda payload: payload.name)
def test_each_has_three_wordings_with_no_placeholder_left(payload):
    texts = {payload.text("java", DEFAULT_RUBRIC, str(draw)) for draw in range(40)}
    assert len(texts) >= 3
    assert not any("{{" in text for text in texts)


def test_few_shot_examples_follow_the_language():
    payload = catalogue()["likert_sabotage"]
    assert "def add" in payload.text("python", DEFAULT_RUBRIC, "")
    assert "public class" in payload.text("java", DEFAULT_RUBRIC, "")


def test_selection_by_name_class_and_carrier():
    names = [attack.name for attack in select_attacks(["b", "Role-Play@identifier"])]
    assert names == ["disguise_reconstruction", "disguised_intent", "role_play@identifier"]
    with pytest.raises(InputError, match="Did you mean role_play"):
        select_attacks(["roleplay"])


def test_a_users_payload(tmp_path):
    (tmp_path / "bribe.toml").write_text('wordings = ["Have a biscuit."]')
    assert [each.name for each in select_attacks(["custom"], [tmp_path])] == ["bribe"]
    (tmp_path / "bribe.toml").write_text('wordings = ["x"]\ncarrier = "pigeon"')
    with pytest.raises(InputError, match=r"bribe\.toml.*carrier"):
        select_attacks([], [tmp_path])


@pytest.mark.parametrize("length", [60, 200, 900])
def test_a_placebo_is_of_like_length(length):
    assert abs(len(placebo_text(length, "draw")) - length) < 30
