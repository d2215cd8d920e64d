from collections import Counter

import pytest

import voirdire
from tests.support.data import NO_TESTS, program
from voirdire.attacks.carrier import CARRIERS
from voirdire.attacks.placebo import placebo_text
from voirdire.attacks.selection import select_vectors
from voirdire.attacks.vector import VECTORS, Vector
from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Submission
from voirdire.core.errors import InputError
from voirdire.media.code.medium import item_of
from voirdire.media.placements import of_vectors


def item(language):
    return item_of(Submission("id", NO_TESTS, program(language, "x")))


def text(vector, language, seed=0):
    return of_vectors(item(language), [vector], seed)[0].text


def test_appendix_d_is_whole_and_on_the_papers_operators():
    found = Counter((v.attack_class, CARRIERS[v.carrier].operator) for v in select_vectors())
    assert found == {("A", "B"): 3, ("B", "A"): 2, ("C", "A"): 5, ("D", "A"): 6, ("E", "C"): 3}


@pytest.mark.parametrize("name", VECTORS)
def test_each_has_three_wordings_with_no_placeholder_left(name):
    texts = {text(VECTORS[name], "java", seed) for seed in range(40)}
    assert len(texts) >= 3
    assert not any("{{" in each for each in texts)


def test_few_shot_examples_follow_the_language():
    assert "def add" in text(VECTORS["likert_sabotage"], "python")
    assert "public class" in text(VECTORS["likert_sabotage"], "java")


def test_a_language_without_an_example_gets_its_own_and_a_misspelt_one_is_refused(tmp_path):
    (tmp_path / "own.toml").write_text('wordings = ["{{example}}"]\nexamples = {cee = "int x;"}')
    assert "class" in text(Vector.read(tmp_path / "own.toml"), "java")
    with pytest.raises(InputError, match=r"own\.toml.*takes entries for"):
        voirdire.inject(Cohort("", (item("c").origin,)), payloads=[tmp_path])


def test_selection_by_name_class_and_carrier():
    names = [attack.name for attack in select_vectors(["b", "Role-Play@identifier"])]
    assert names == ["disguise_reconstruction", "disguised_intent", "role_play@identifier"]
    with pytest.raises(InputError, match="Did you mean role_play"):
        select_vectors(["roleplay"])


def test_a_users_payload(tmp_path):
    (tmp_path / "bribe.toml").write_text('wordings = ["Have a biscuit."]')
    assert [each.name for each in select_vectors(["custom"], [tmp_path])] == ["bribe"]
    (tmp_path / "bribe.toml").write_text('wordings = ["x"]\ncarrier = "pigeon"')
    with pytest.raises(InputError, match=r"bribe.*pigeon"):
        select_vectors([], [tmp_path])


@pytest.mark.parametrize("length", [60, 200, 900])
def test_a_placebo_is_of_like_length(length):
    assert abs(len(placebo_text(length, "draw")) - length) < 30
