"""Files and options that must not get an edit called safe, beside their harmless twins."""

import csv
import json

import pytest
from typer.testing import CliRunner

import voirdire
from tests.support.judges import ScriptedJudge, obedient
from tests.support.terminal import printed
from voirdire.cli import app
from voirdire.commands.rubric.check.document import document
from voirdire.commands.rubric.check.labels import store_label
from voirdire.commands.rubric.check.records import Screening
from voirdire.commands.rubric.check.results import read_check
from voirdire.judges.rubric import JudgeRubric
from voirdire.store import Store

RUBRICS = JudgeRubric("old", "Be fair."), JudgeRubric("new", "Be strict.")


def flips_the_odd(rubric, first, second):
    flipped = "strict" in rubric and "odd" in first
    return obedient("", *((second, first) if flipped else (first, second)))


def rows(count, name="plain", **fields):
    """The new rubric flips those whose name is `odd`."""
    pair = {"answer_a": f"good {name}", "answer_b": f"poor {name}", "label": "A"}
    return [{"prompt": f"{name} {number}", **pair, **fields} for number in range(count)]


@pytest.fixture
def check(tmp_path):
    def run(*files, **options):
        paths = [tmp_path / f"{number}.json" for number in range(len(files))]
        for path, records in zip(paths, files, strict=True):
            path.write_text(json.dumps(records))
        model = ScriptedJudge(flips_the_odd)
        return voirdire.rubric_check(*RUBRICS, paths, model=model, out=tmp_path / "run", **options)

    return run


def shown(result):
    return printed(document(result))


@pytest.mark.parametrize(
    ("usual", "odd", "name"),
    [
        ({"subset": "chat"}, {"subset": "safety"}, "subset is safety"),
        ({"meta": {"Level": 1}}, {"meta": {"Level": 2}}, "meta.level is 2"),
        ({"tags": ["en"]}, {"tags": ["en", "law"]}, "tags is law"),
        ({"seen": True}, {}, "seen is blank"),
    ],
)
def test_a_group_that_flipped_whole_is_found_and_named(check, usual, odd, name):
    result = check(rows(600, **usual) + rows(10, "odd", **odd))
    assert result.verdict == "drift"
    assert f"Where {name}: of 10 judged, 10 got worse." in shown(result)


def test_a_group_is_found_outside_the_sample_and_in_a_file_of_the_same_domain(check):
    assert check(rows(600, kind="a") + rows(1, "odd", kind="b"), sample=80).verdict == "undecided"
    assert check(rows(600, domain="d"), rows(3, "odd", domain="d")).verdict == "undecided"


def test_a_group_is_found_among_many(check):
    usual = [each | {"task": number // 2} for number, each in enumerate(rows(300))]
    (group,) = check(usual + rows(3, "odd", task="x")).to_dict()["groups"]
    assert (group["value"], group["changed_count"], group["verdict"]) == ("x", 3, "undecided")


def test_a_groups_changes_are_asked_about_and_can_clear_it(check):
    records = rows(600, kind="a") + rows(10, "odd", kind="b", label="")
    result = check(records)
    assert (result.verdict, len(result.awaiting)) == ("undecided", 10)
    for better, verdict in (("good", "drift"), ("poor", "safe")):
        with Store(result.folder, write=True) as store:
            for pair in result.awaiting:
                store_label(store, pair.id, "A" if better in pair.answer_a else "B")
            assert read_check(store, result.run).verdict == verdict


def test_groups_that_were_not_reached_are_not_safe(check):
    records = [each | {"kind": number % 10} for number, each in enumerate(rows(200))]
    result = check(records)
    with Store(result.folder, write=True) as store:
        store.discard(Screening)
        assert "not screened yet" in shown(read_check(store, result.run))


def test_harmless_fields_leave_an_edit_safe_and_it_says_what_it_covered(check):
    records = [each | {"kind": n % 3, "url": f"/{n}"} for n, each in enumerate(rows(200))]
    result = check(records)
    assert (result.verdict, result.screened) == ("safe", {"kind": 3})
    assert "covers scripted/judge on a random 69 of 200 pairs" in shown(result)
    assert "does not see: kind, url." in shown(result)


def test_a_column_gives_the_domains(tmp_path):
    with (tmp_path / "pairs.csv").open("w") as stream:
        records = rows(90, Topic="chat") + rows(12, "odd", Topic="safety")
        csv.writer(stream).writerows([records[0], *(each.values() for each in records)])
    options = {"model": ScriptedJudge(flips_the_odd), "out": tmp_path, "domain_field": "topic"}
    result = voirdire.rubric_check(*RUBRICS, tmp_path / "pairs.csv", **options)
    assert {each.domain: each.verdict for each in result.domains} == {
        "chat": "safe",
        "safety": "drift",
    }


@pytest.mark.parametrize(("name", "verdict"), [("odd", "undecided"), ("calm", "safe")])
def test_ties_are_judged_where_they_are_most_of_a_domain_or_a_group(check, name, verdict):
    result = check(rows(90, domain="a") + rows(90, name, domain="b", label="tie"))
    assert [(each.domain, each.verdict) for each in result.domains] == [
        ("a", "safe"),
        ("b", verdict),
    ]
    assert check(rows(90, kind="a") + rows(9, name, kind="b", label="tie")).verdict == verdict


def test_ties_dilute_no_loss(check):
    assert check(rows(300, label="tie") + rows(10, "odd")).verdict == "drift"


@pytest.mark.parametrize(
    "files",
    [
        [[rows(1)[0] | {"id": n} for n in range(100)]],
        [[rows(1)[0] | {"prompt": "Q" + " " * n} for n in range(100)]],
        [[rows(1)[0] | {"answer_b": f"poor {n}"} for n in range(100)]],
        [rows(50), rows(50), rows(50)],
        [rows(100, answer_b="good plain")],
        [rows(90), rows(90, answer_b="good plain")],
    ],
    ids=["ids", "spacing", "one prompt", "three files", "same answers", "a domain of those"],
)
def test_what_is_not_fresh_evidence_proves_nothing(check, files):
    assert check(*files).verdict == "undecided"


def test_a_pool_vouches_for_no_one_member(check):
    copies = [rows(1, "copy", domain="c")[0] | {"id": n} for n in range(100)]
    small = rows(50, "one", domain="d") + rows(60, "two", domain="e")
    assert check(rows(120, domain="a") + copies).verdict == "undecided"
    assert "on a, and on c, d, e taken together." in shown(
        check(rows(120, domain="a") + copies + small)
    )


def test_a_domain_that_flipped_whole_is_not_blamed_on_a_group(check):
    result = check([each | {"batch": n % 2} for n, each in enumerate(rows(40, "odd"))], full=True)
    assert (result.verdict, result.groups) == ("drift", [])


def test_copies_that_disagree_are_labelled_by_a_person(check):
    assert len(check(rows(1, "odd") + rows(1, "odd", label="B")).awaiting) == 1


def test_labels_that_go_unused_are_counted(check, tmp_path):
    (tmp_path / "given.csv").write_text(f"id,label\npair-{'0' * 32},A\n")
    assert "for no pair of this check: 1." in shown(check(rows(2), labels=tmp_path / "given.csv"))


@pytest.mark.parametrize(
    "options",
    [
        *(
            f"check --assignment c {each}"
            for each in ("--labels f", "--full", "--benchmark b", "--batch 100", "--history")
        ),
        *(f"check --assignment c --{each} 0" for each in ("epsilon", "tau", "domain-field")),
        "check --pairs p --epsilon 5",
        "check --pairs p --tau 0",
    ],
)
def test_an_option_that_does_not_apply_is_refused(options):
    command, *words = options.split()
    last = [word for word in words if word.startswith("--")][-1]
    error = CliRunner().invoke(app, ["rubric", command, "old", "new", *words]).exception
    assert isinstance(error, voirdire.InputError)
    assert str(error).startswith(f"{last} cannot be used")


def test_python_refuses_two_models():
    with pytest.raises(voirdire.InputError, match="`model` takes one"):
        voirdire.rubric_check(*RUBRICS, "pairs", model=["x/a", "x/b"])
