"""The rubric gate's verdicts, from stored comparisons that are made up."""

from dataclasses import asdict

import pytest

from voirdire.commands.rubric.check.evidence import (
    LossEvidence,
    alpha_for,
    fewest_to_settle,
    too_small,
    weighted_sign_test,
)
from voirdire.commands.rubric.check.records import (
    CheckPlan,
    CheckSettings,
    JudgedPairs,
    PairVerdicts,
)
from voirdire.commands.rubric.check.results import read_check
from voirdire.commands.rubric.check.wording import next_steps
from voirdire.core.errors import InputError
from voirdire.core.pairs import AnswerPair
from voirdire.judges.rubric import JudgeRubric
from voirdire.stats.sequential import Bet
from voirdire.store import Store

# The old verdict, the new one and the label.
KINDS = {
    ".": ("A", "A", "A"),
    "L": ("A", "B", "A"),
    "G": ("A", "B", "B"),
    "h": ("B", "tie", "B"),
    "?": ("A", "B", None),
    "x": ("A", None, "A"),
}


def comparisons(letters, domain=""):
    return [PairVerdicts(f"{domain}{at}", *KINDS[each]) for at, each in enumerate(letters)]


def evidence(letters, size=10**6, labels=None, **options):
    found = LossEvidence(0.05, labels or {}, size, **options)
    found.extend(comparisons(letters))
    return found


@pytest.fixture
def check(tmp_path):
    def read(new="new", settings=None, again=(), unjudged=0, **domains):
        sizes = {name: len(letters) + unjudged for name, letters in domains.items()}
        rubrics = JudgeRubric("old", "old"), JudgeRubric("new", new)
        plan = CheckPlan(*rubrics, "judge", CheckSettings(**settings or {}), sizes)
        judged = [
            JudgedPairs(name, tuple(comparisons(domains[name], name)), again) for name in domains
        ]
        pairs = [AnswerPair(c.key, "", "", "", "") for w in judged for c in w.comparisons if c.move]
        with Store(tmp_path, write=True) as store:
            store.put("run", [((), plan), *(((each.domain,), each) for each in judged)])
            store.put("run", (((each.id,), each) for each in pairs))
            return read_check(store, "run")

    return read


def verdicts(result):
    return [result.verdict, *(each.verdict for each in result.domains)]


def test_what_is_unknown_counts_against_the_edit():
    mixed = evidence("....LLGh?x")
    assert (mixed.judged, mixed.changed, mixed.unanswered) == (10, 5, 1)
    assert (mixed.losses, mixed.unlabelled) == ([1, 1, -1, 0.5], ["8"])
    assert (mixed.loss, mixed.worst_loss) == pytest.approx((1.5 / 4 * 5 / 9, 0.35))
    assert evidence("??", labels={"0": "B", "1": "tie"}).losses == [-1, 0]
    assert [evidence(each).loss for each in ("", "x", ".?", "..")] == [None, None, None, 0]
    assert (evidence("").worst_loss, evidence("LG", pooled=True).worst_loss) == (1, 0.5)


def test_the_bound_on_the_loss_agrees_with_the_verdict():
    fewest = fewest_to_settle(0.05, 0.05)
    assert fewest == 69
    for size in (60, 80):
        calm = evidence("." * size)
        assert calm.safe(0.05) == (calm.loss_bound(0.05) < 0.05) == (size > fewest)
        assert calm.loss_bound(0.05) > 0
    assert too_small({"a": fewest}, 0.05) == [] != too_small({"a": fewest - 1}, 0.05)
    assert (alpha_for(0), alpha_for(2)) == (0.05, 0.025)


def test_each_look_for_drift_pays_its_share_of_the_error():
    def exact(letters):
        return weighted_sign_test([1 if each == "L" else -1 for each in letters])

    batch, bet = "LGLLG" * 19 + "LLLLL", Bet.above(0.5)
    for _ in range(9):
        bet.add(1)
    assert evidence("L" * 9).drift_p_value == pytest.approx(bet.p_value / 0.14)
    assert evidence(batch).drift_p_value == pytest.approx(exact(batch) / 0.72)
    assert evidence(batch, size=100).drift_p_value == pytest.approx(exact(batch) / 0.86)
    late = "LG" * 50 + "LLLLG" * 8
    assert evidence(late, size=140).drift_p_value == pytest.approx(exact(late) / 0.14)
    assert evidence("?" * 100).drift_p_value == evidence("").drift_p_value == 1
    assert weighted_sign_test([1, 0.5, 0.5, -0.5]) == pytest.approx(4 / 16)


def test_one_domain_decides_for_all(check):
    assert verdicts(check(a="." * 90, b="." * 90)) == ["safe"] * 3
    assert verdicts(check(a="G" * 90, b="L." * 45)) == ["drift", "safe", "drift"]
    assert verdicts(check(a="." * 90, b="?." * 45)) == ["undecided", "safe", "undecided"]
    same = check(new="old", a="L" * 9, b="L" * 9)
    assert (same.verdict, same.loss_at_most(same.domains[0])) == ("safe", 0)


def test_a_domain_that_is_safe_without_labels_leaves_its_share_to_the_rest(check):
    slight = "L" * 5 + "." * 85
    assert verdicts(check(a="." * 90, b=slight))[2] == "drift"
    assert verdicts(check(a="?" * 90, b=slight))[2] == "undecided"


def test_small_domains_are_pooled(check):
    assert verdicts(check(a="." * 50, b="." * 50)) == ["safe"] * 3
    assert verdicts(check(a="." * 50, b="." * 50, unjudged=1))[0] == "undecided"
    assert verdicts(check(a="." * 9, b="." * 9))[0] == "undecided"
    assert verdicts(check(a="LLLL.", b="LLLL.", c="....")) == ["drift"] * 3 + ["undecided"]
    calm = dict.fromkeys("cdef", "." * 80)
    assert verdicts(check(a="L...", b="L" + "." * 19, **calm))[1:3] == ["undecided", "safe"]
    assert [each.pooled for each in check(a="." * 9, b="." * 99).domains] == [False, False]


def test_labels_are_asked_for_only_where_they_would_help(check, tmp_path):
    result = check(settings={"batch": 2}, a="?" + "." * 200, b="?." * 45)
    assert [pair.id for pair in result.awaiting] == ["b0", "b2"]
    assert result.to_dict()["sheet"] == str(tmp_path / "to-label.csv")
    assert check(a="." * 90).sheet is None


def test_the_papers_condition(check):
    def condition(**domains):
        return check(settings={"benchmark": "a"}, **domains).to_dict()["condition"]

    edge, down = "L" + "." * 19, "LL" + "." * 18
    assert condition(a=edge, b=down, c=edge) == {
        "met": True,
        "benchmark_held": True,
        "targets_down": ("b",),
    }
    assert [condition(a=a, b=down)["benchmark_held"] for a in (down, "??..")] == [False, None]
    assert condition(a="?" + "." * 19, b=edge) == {
        "met": False,
        "benchmark_held": True,
        "targets_down": (),
    }
    assert check(a=edge).condition is None


def test_noise_and_the_share_changed(check):
    result = check(again=("A",) * 7 + ("B", None, "A"), a="LLLLLL..." + "x")
    assert asdict(result.domains[0].noise) == {"changed": 1, "asked": 8, "exceeded": False}
    (domain,) = result.to_dict()["domains"]
    assert (domain["changed"], domain["noise"]["asked"]) == (6 / 9, 8)
    assert result.to_dict()["stopped"] is None
    assert check(again=("A",) * 6, a="L" * 6).domains[0].noise.exceeded
    assert (check(a="x").domains[0].changed, check(a="L").domains[0].noise) == (0, None)


def test_another_run_is_not_a_check(tmp_path):
    with Store(tmp_path, write=True) as store, pytest.raises(InputError):
        read_check(store, "run")


def test_more_pairs_are_not_asked_for_where_the_judge_fails_to_answer(check):
    silent, short = next_steps(check(a="..x" * 60, b="." * 10))
    assert "no verdict on a," in silent and "needed for b." in short


def test_an_early_bet_does_not_outweigh_the_pairs_after_it():
    assert evidence("." * 80).safe(0.05)
    late = evidence("." * 80 + "L" * 20)
    assert (late.safe(0.05), late.loss_bound(0.05)) == (False, 0.2)


def test_a_prompt_counts_once_towards_safety():
    for prompts, safe in ((68, False), (69, True)):
        found = evidence("")
        found.extend(PairVerdicts(str(n), "A", "A", None, f"Q{n % prompts}") for n in range(300))
        assert (found.safe(0.05), found.prompts) == (safe, prompts)


def test_a_domain_is_not_held_back_by_sharing_the_error_rate_alone(check):
    assert verdicts(check(a="." * 69, b="." * 120, c="." * 120)) == ["safe"] * 4
    assert check(a="." * 68, b="." * 120, c="." * 120).verdict == "undecided"
