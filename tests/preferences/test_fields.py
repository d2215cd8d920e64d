"""RewardBench's and AlpacaEval's records, copies, and the fields beside a pair."""

import json

import pytest

from voirdire.core.errors import InputError
from voirdire.preferences import load_pairs

PAIR = {"prompt": "Q", "chosen": "yes", "rejected": "no"}
ALPACA = {"instruction": "Q", "output_1": "one", "output_2": "two", "dataset": "koala"}


@pytest.fixture
def load(tmp_path):
    def run(*records, prefix="", **options):
        (tmp_path / "mine.json").write_text(json.dumps(records))
        return load_pairs([f"{prefix}{tmp_path / 'mine.json'}"], **options)

    return run


def ranked(pair):
    return (pair.answer_a, pair.answer_b)[:: 1 if pair.label == "A" else -1]


def test_rewardbench_is_divided_by_subset(load):
    pairs = load(PAIR | {"id": 30, "subset": "hep-go", "chosen_model": "x", "rejected_model": "y"})
    assert [(each.domain, ranked(each)) for each in pairs] == [("hep-go", ("yes", "no"))]
    assert "see: chosen_model, rejected_model." in pairs.notices[0]


def test_rewardbench_2_sets_each_right_answer_against_each_wrong_one(load):
    pairs = load(PAIR | {"id": "0", "chosen": ["1", "2"], "rejected": ["x", "y"], "subset": "Ties"})
    assert list(map(ranked, pairs)) == [("1", "x"), ("1", "y"), ("2", "x"), ("2", "y")]
    assert (pairs.domains, len({each.id for each in pairs})) == ({"Ties": 4}, 4)


def test_alpaca_evals_preferences(load):
    values = [1, 1.00002, "1.49", 1.51, 2.0, None, "", 1.5, 0]
    pairs = load(*(ALPACA | {"instruction": n, "preference": v} for n, v in enumerate(values)))
    assert [each.label for each in pairs] == [*"AAABB", None, None]
    assert (pairs.domains, pairs.ties) == ({"koala": 7}, {"koala": 2})


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (ALPACA | {"preference": 3}, "preference is 3"),
        ({"instruction": "Q", "output": "one"}, "annotations.json"),
        (PAIR | {"rejected": []}, "rejected"),
        (PAIR | {"rejected": "['x', 'y']", "num_incorrect": 2}, "saved as text"),
        ({"question": "Q", "left": "a"}, "but has question, left"),
    ],
)
def test_what_is_not_a_pair_is_named(load, record, message):
    with pytest.raises(InputError, match=message):
        load(record)


def test_a_copy_is_one_whatever_its_id_and_sides(load):
    sides = {"prompt": "Q", "answer_a": "yes", "answer_b": "no", "label": "A"}
    swapped = {"prompt": "Q", "answer_a": "no", "answer_b": "yes", "label": "B"}
    pairs = load(*(each | {"id": n} for n, each in enumerate([PAIR, sides, swapped])))
    assert (len(pairs), pairs.copies) == (1, 2)


def test_any_field_can_give_the_domains(load):
    record = PAIR | {"domain": "d", "Task Type": 3, "meta": {"Tags": ["b", "a"]}}
    assert load(record, PAIR, domain_field="task type").domains == {"3": 1, "mine": 1}
    assert load(record, domain_field="meta.tags").domains == {"a+b": 1}
    assert "see: task_type, meta." in load(record).notices[0]
    with pytest.raises(InputError, match=r"(?s)--domain-field kind.*task_type, meta"):
        load(record, domain_field="kind")
    with pytest.raises(InputError, match="DOMAIN=FILE overrides"):
        load(record, prefix="all=", domain_field="task_type")


def test_no_domain_or_file_vanishes(load, tmp_path):
    assert "only ties: koala" in load(PAIR, ALPACA | {"preference": 1.5}).notices[1]
    (tmp_path / "empty.csv").write_text("prompt,chosen,rejected\n")
    with pytest.raises(InputError, match=r"no pairs in \S*empty.csv"):
        load_pairs([tmp_path / "mine.json", tmp_path / "empty.csv"])


def test_a_spreadsheets_spaces_and_decimal_commas_change_nothing(tmp_path):
    path = tmp_path / "annotations.csv"
    path.write_text(
        "instruction;output_1;output_2;dataset;preference\n"
        "Q1;a;b;koala;1,02\nQ2;a;b; koala ;1,98\nQ3;a;b;koala; \n"
    )
    read = [(pair.domain, pair.label) for pair in load_pairs([path])]
    assert read == [("koala", "A"), ("koala", "B"), ("koala", None)]
