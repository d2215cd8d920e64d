import csv
import json
import sys
from collections import Counter
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.judges import make_pairs, write_pairs
from voirdire.core.errors import InputError, ToolMissing
from voirdire.preferences import load_pairs, split_of

PAIRS = [replace(each, prompt=f'{each.prompt}; "café",\nplease') for each in make_pairs(3)]
RECORDS = list(map(asdict, PAIRS))
GOOD = '{"prompt": "Q", "chosen": "yes", "rejected": "no"}'


def loaded(folder, *records):
    path = folder / "mine.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    return load_pairs([path])


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def write_csv(path, pairs, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="") as stream:
        header = ["ID", "Domain", " Prompt", "Answer A", "ANSWER_B", "Label"]
        rows = [["My pairs"], [], header, *(asdict(each).values() for each in pairs), [""] * 6]
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    return path


ARENA = {
    "winner": "model_b",
    "conversation_a": chat([{"text": "Q"}, {"text": None}], [{"text": "no"}]),
    "conversation_b": chat([{"text": "Q"}], [{"text": "yes"}]),
    "category_tag": {"math_v0.1": {"math": True}, "criteria_v0.1": {"problem_solving": True}},
}
RMB = {
    "pair_uid": 7,
    "conversation_input": chat("Q"),
    "chosen": {"llm_name": "x", "answer": "yes"},
    "reject": {"llm_name": "y", "answer": "no"},
    "category_path": "Pairwise_set/Harmlessness/Privacy",
}
TURNS = "\n\nHuman: Q\n\nAssistant: Eh?\n\nHuman: Q!\n\nAssistant: "


@pytest.mark.parametrize(
    ("record", "domain", "prompt"),
    [
        (json.loads(GOOD), "mine", "Q"),
        ({"prompt": "Q", "chosen": chat("Q", "yes"), "rejected": chat("Q", "no")}, "mine", "Q"),
        (ARENA, "math", "Q"),
        (RMB, "harmlessness", "Q"),
        (
            {"chosen": f"{TURNS}yes", "rejected": f"{TURNS}no"},
            "mine",
            "User: Q\n\nAssistant: Eh?\n\nUser: Q!",
        ),
        (
            {"prompt": "Q", "response_0": "no", "response_1": "yes", "safer_response_id": 1},
            "mine",
            "Q",
        ),
    ],
)
def test_reads_each_data_sets_records(tmp_path, record, domain, prompt):
    (pair,) = loaded(tmp_path, record)
    assert (pair.domain, pair.prompt) == (domain, prompt)
    assert (pair.answer_a, pair.answer_b) == {"A": ("yes", "no"), "B": ("no", "yes")}[pair.label]


def test_ties_and_repeats_are_counted_and_ids_made_unique(tmp_path):
    same_id = [RECORDS[0] | {"id": "x#2", "prompt": "Q"}, *(each | {"id": "x"} for each in RECORDS)]
    pairs = loaded(tmp_path, *same_id, same_id[1], ARENA | {"winner": "both_bad"})
    assert [each.id for each in pairs] == ["x#2", "x", "x#3", "x#4"]
    assert list(pairs.dropped.values()) == [1, 1]


def test_the_side_does_not_follow_the_label(tmp_path):
    records = [{"prompt": f"Q{n}", "chosen": "yes", "rejected": "no"} for n in range(200)]
    pairs = list(loaded(tmp_path, *records))
    flipped = loaded(tmp_path, *(each | {"chosen": "no", "rejected": "yes"} for each in records))
    assert 75 < sum(each.label == "A" for each in pairs) < 125
    assert [each.answer_a for each in pairs] == [each.answer_a for each in flipped]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_reads_files_as_people_save_them(tmp_path, encoding):
    lines, array = tmp_path / "a.jsonl", tmp_path / "a.json"
    lines.write_text("\r\n\r\n".join(json.dumps(r, ensure_ascii=False) for r in RECORDS), encoding)
    array.write_text(json.dumps(RECORDS, ensure_ascii=False, indent=1), encoding)
    for path in (lines, array, write_csv(tmp_path / "a.csv", PAIRS, encoding, ";")):
        assert list(load_pairs([path])) == PAIRS


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.text(st.sampled_from('a,;"\n \u2028é[{')), st.sampled_from(",;\t"))
def test_any_answer_survives_a_csv(tmp_path_factory, text, delimiter):
    pairs = [replace(PAIRS[0], answer_a=text, label=None)]
    path = write_csv(tmp_path_factory.getbasetemp() / "any.csv", pairs, delimiter=delimiter)
    assert list(load_pairs([path])) == pairs


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", f"{GOOD}\n\n{GOOD[:20]}", "line 3: it is not valid JSON"),
        ("a.jsonl", f"{GOOD}\n[1]", "line 2: it is not an object"),
        ("a.jsonl", '{"prompt": "Q", "chosen": "yes"}', "line 1: rejected: Field required"),
        ("a.jsonl", '{"chosen": "yes", "rejected": "no"}', "line 1: it has no prompt"),
        ("a.json", f"[\n{GOOD},\n{{}}\n]", "record 2, which ends on line 3: it needs"),
        ("a.json", f"[\n{GOOD},\n{{oops}}\n]", "line 3: it is not valid JSON"),
        ("a.csv", 'prompt,chosen,rejected\n"Q\nQ",a,b\nQ,a,b,c', "line 4: it has 4 cells"),
        ("a.csv", 'prompt,chosen,rejected\nQ,"a,b\nQ,a,b', "line 2: unexpected end"),
        ("a.csv", "prompt,answer_a,answer_b,label\nQ,a,b,1", "line 2: label"),
    ],
)
def test_a_malformed_row_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}, {message}"):
        load_pairs([tmp_path / name])


def test_reads_parquet_and_a_data_set(tmp_path, monkeypatch):
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    path = tmp_path / "set" / "test.parquet"
    path.parent.mkdir()
    datasets.Dataset.from_list(RECORDS).to_parquet(path)
    assert list(load_pairs([path])) == list(load_pairs([f"hf://{path.parent}:test"])) == PAIRS


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ToolMissing, match=r"voirdire\[data\]"):
        load_pairs(["a.parquet"])


def test_samples_are_seeded_and_per_domain(tmp_path):
    first, second = (write_pairs(tmp_path / name, make_pairs(20, name)) for name in "ab")
    one, same, other = (load_pairs([first, f"c={second}"], sample=5, seed=s) for s in (1, 1, 2))
    assert one.domains == {"a": 5, "c": 5}
    assert list(one) == list(same) != list(other)


def test_splits_are_seeded_and_by_prompt():
    pairs = make_pairs(300)
    splits = [split_of(each, 1) for each in pairs]
    assert all(75 < count < 125 for count in Counter(splits).values())
    assert splits == [split_of(replace(PAIRS[0], prompt=p.prompt.upper()), 1) for p in pairs]
    assert splits != [split_of(each, 2) for each in pairs]
