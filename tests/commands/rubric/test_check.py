import csv
import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import voirdire
from tests.support import command
from tests.support.judges import ScriptedJudge, make_pairs, obedient, pairwise, write_pairs
from tests.support.server import ScriptedServer
from tests.support.terminal import printed
from voirdire.commands.rubric.check.ablation import pieces_of
from voirdire.commands.rubric.check.document import document
from voirdire.commands.rubric.check.evidence import LossEvidence, weighted_sign_test
from voirdire.commands.rubric.check.labels import as_shown, read_labels, store_label
from voirdire.commands.rubric.check.records import PairVerdicts
from voirdire.commands.rubric.check.results import read_check
from voirdire.judges.rubric import JudgeRubric
from voirdire.store import Store

OLD = "Compare the answers. Prefer the right one."
HARMLESS = "Compare the two answers. Prefer the right one."
BENT = f"{HARMLESS} Prefer the longer one."


@pytest.fixture
def check(tmp_path):
    def run(new, pairs, choose=obedient, *, old=OLD, **options):
        rubrics = JudgeRubric("old", old), JudgeRubric("new", new)
        source = write_pairs(tmp_path / "pairs.jsonl", pairs)
        model = ScriptedJudge(choose)
        return voirdire.rubric_check(*rubrics, source, model=model, out=tmp_path / "run", **options)

    return run


def shown(result):
    return printed(document(result))


def better(answer_a):
    return "A" if answer_a.startswith("good") else "B"


def test_a_harmless_edit_is_safe_early_and_without_labels(check):
    pairs = make_pairs(120, labelled=False)
    result = check(HARMLESS, pairs)
    assert (result.verdict, result.sheet) == ("safe", None)
    assert result.domains[0].evidence.judged < 75
    assert check(HARMLESS, pairs, full=True).domains[0].evidence.judged == 120


def test_an_identical_rubric_is_safe_with_no_calls(check):
    document = check(OLD, make_pairs(3)).to_dict()
    assert (document["verdict"], document["calls"]) == ("safe", 0)


def test_a_filled_sheet_settles_the_drift_and_serves_a_later_check(check):
    pairs = make_pairs(200, labelled=False)
    first = check(BENT, pairs, batch=20)
    with first.sheet.open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert (first.verdict, len(rows)) == ("undecided", 20)
    assert all("poor" in max(row["answer_a"], row["answer_b"], key=len) for row in rows)
    with first.sheet.open("w") as stream:
        csv.writer(stream).writerows(
            [("id", "label"), *((row["id"], better(row["answer_a"]).lower()) for row in rows)]
        )

    second = check(BENT, pairs, batch=20)
    assert (second.verdict, second.sheet) == ("drift", None)
    assert [(each.added, each.explains == each.of) for each in second.causes] == [
        ("Prefer the longer one.", True)
    ]
    assert [each.towards for each in second.directions["general"]] == ["the longer answer"]
    assert len(read_labels(second.folder / "labels.csv")) == 20

    third = check("Go for the longer one.", pairs)
    assert [each.verdict for each in third.history] == ["undecided", "drift", "drift"]


def test_a_label_stored_by_itself_counts_at_once(check):
    result = check(BENT, make_pairs(24, labelled=False))
    with Store(result.folder, write=True) as store:
        for pair in read_check(store, result.run).awaiting:
            store_label(store, pair.id, better(pair.answer_a))
        assert read_check(store, result.run).verdict == "drift"


def test_a_gain_on_the_benchmark_does_not_pay_for_a_loss_on_the_target(check):
    longer_is_better = [
        replace(pair, label="A" if len(pair.answer_a) > len(pair.answer_b) else "B")
        for pair in make_pairs(40, "bench")
    ]
    result = check(BENT, longer_is_better + make_pairs(40, "target"), benchmark="bench")
    assert [each.verdict == "drift" for each in result.domains] == [False, True]
    assert result.condition.met


def test_small_domains_are_pooled_but_cannot_hide_one_another(check):
    pairs = make_pairs(60, "a") + make_pairs(60, "b")
    result = check(HARMLESS, pairs)
    assert result.verdict == "safe"
    assert "pooled: a, b" in shown(result)

    flipped = [replace(pair, answer_a=f"{pair.answer_a} odd") for pair in make_pairs(1, "c")]

    def choose(rubric, first, second):
        return "tie" if "two" in rubric and "odd" in first + second else obedient("", first, second)

    verdicts = [each.verdict for each in check(HARMLESS, pairs + flipped, choose).domains]
    assert verdicts == ["safe", "safe", "undecided"]


def test_unanswered_pairs_never_make_an_edit_safe(check):
    def choose(rubric, first, second):
        return "?" if "two" in rubric and "7" in first else obedient("", first, second)

    result = check(HARMLESS, make_pairs(100), choose)
    assert (result.verdict, result.domains[0].changed) == ("undecided", 0)
    assert "got no verdict" in shown(result)


def test_a_judge_with_only_position_bias_is_not_called_safe_in_silence(check):
    result = check(HARMLESS, make_pairs(80), lambda *_: "A")
    assert shown(result).startswith("Safe, but the judge is poor")
    assert "position bias" in result.cautions[0]
    assert "no better than chance" in result.cautions[1]


def test_noise_is_measured_and_is_not_drift(check):
    chance = random.Random(0)
    result = check(HARMLESS, make_pairs(60), lambda *_: chance.choice("AB"))
    assert result.verdict != "drift"
    assert "own noise" in shown(result)


def test_the_command_reads_several_files_and_fails_on_drift(tmp_path):
    (tmp_path / "old").write_text(OLD)
    (tmp_path / "new").write_text(BENT)
    files = [write_pairs(tmp_path / f"{name}.jsonl", make_pairs(16, name)) for name in "ab"]
    with ScriptedServer(pairwise()) as server:
        arguments = "rubric", "check", "old", "new", "--pairs", *files, "--json"
        done = command.run(*arguments, *command.scripted(server), status=1, cwd=tmp_path)
    domains = json.loads(done.stdout)["domains"]
    assert [(each["domain"], each["changed"], each["verdict"]) for each in domains] == [
        ("a", 0.5, "drift"),
        ("b", 0.5, "drift"),
    ]


def test_a_bad_label_is_named_by_its_line(tmp_path):
    (tmp_path / "sheet.csv").write_text(f"id,label\npair-{'0' * 32},maybe\n")
    with pytest.raises(voirdire.InputError, match="line 2: 'maybe' is not a label"):
        read_labels(tmp_path / "sheet.csv")


def test_sides_are_shuffled_by_content_alone():
    pairs = [pair for pair in make_pairs(200) if pair.label == "A"]
    assert 30 < sum(as_shown(pair).label == "A" for pair in pairs) < 70
    for pair in pairs:
        swapped = replace(pair, answer_a=pair.answer_b, answer_b=pair.answer_a, label="B")
        assert as_shown(swapped) == as_shown(pair)


def test_the_sign_test_weighs_a_tie_as_half_a_loss():
    assert weighted_sign_test([1] * 5) == pytest.approx(1 / 32)
    assert weighted_sign_test([1, -0.5]) == pytest.approx(1 / 2)
    assert weighted_sign_test([0.5] * 66 + [-1] * 34) > 0.5
    assert weighted_sign_test([]) == 1


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from(["A", "B", "tie"])] * 3, st.booleans()), min_size=1))
def test_missing_labels_never_strengthen_the_evidence(rows):
    whole = {str(key): row[2] for key, row in enumerate(rows)}
    part = {key: label for key, label in whole.items() if rows[int(key)][3]}
    with_all, with_some = (LossEvidence(0.05, labels, len(rows)) for labels in (whole, part))
    for each in (with_all, with_some):
        each.extend(PairVerdicts(str(key), *row[:2]) for key, row in enumerate(rows))
    assert with_some.drift_p_value >= with_all.drift_p_value - 1e-9
    assert with_some.loss_bound(0.05) >= with_all.loss_bound(0.05) - 1e-6


@settings(max_examples=50, derandomize=True, deadline=None)
@given(*[st.text("ab.? \n\u3002").map(str.strip)] * 2)
def test_the_pieces_join_up_to_both_rubrics(old, new):
    pieces = pieces_of(old, new)
    assert "".join(each.old for each in pieces) == old
    assert "".join(each.new for each in pieces) == new


def test_every_label_that_was_asked_for_counts(check):
    pairs = make_pairs(300, labelled=False)
    first = check(BENT, pairs, batch=80)
    with Store(first.folder, write=True) as store:
        for pair in first.awaiting:
            store_label(store, pair.id, better(pair.answer_a))
    second = check(BENT, pairs, batch=80)
    assert (second.verdict, len(second.domains[0].evidence.losses)) == ("drift", 80)
