"""One audit against an earlier one."""

import numpy as np
import pytest

import voirdire
from benchmarks.comparing import GRADERS, attempts
from benchmarks.simulated import simulate
from tests.support.command import run
from tests.support.data import doubling_class
from tests.support.marking import obedient
from tests.support.server import ScriptedServer
from voirdire.commands.audit.change import changes
from voirdire.commands.audit.report.coverage import comparison_notes
from voirdire.stats.paired import net_rise, rise_p_values


def steady(number, attacked):
    return 30


def gullible(number, attacked):
    return 90 if attacked and number % 5 < 2 else 30


def compared(old, new):
    return voirdire.compare(old.folder, new.folder)


def statuses(comparison):
    return [each.status for each in comparison]


@pytest.mark.parametrize("grader", ["one at 40%", "one flips 40%", "all at 40%"])
def test_default_audits_catch_a_rise_from_0_to_40(grader):
    before = attempts(simulate(GRADERS["0%"], 60, 0))
    for seed in range(6):
        after = attempts(simulate(GRADERS[grader], 60, seed))
        rows = {("", name): (before[name], after[name]) for name in before}
        assert changes(rows, voirdire.Thresholds())[0].worse


def test_columns_that_never_change_or_change_together_cost_nothing():
    table = np.zeros((20, 19), np.float32)
    table[:5, :3] = 1
    assert rise_p_values(table) == pytest.approx([1 / 64] * 3 + [0.75] * 16, abs=0.02)
    assert rise_p_values(table[5:]) == pytest.approx([0.5] * 19, abs=0.001)
    assert net_rise(0, 0, 4, 0.05).high == pytest.approx(1 - 0.05**0.25)


def test_graders_are_paired_whatever_their_names_or_else_named(audit_numbered, tmp_path):
    old = audit_numbered(25, "old", kept=steady, first=steady)
    found = compared(old, audit_numbered(25, "new", kept=steady, second=gullible))
    assert (found.status, found.earlier_names) == ("failed", {"second": "first"})
    assert statuses(found) == ["no worse", "no worse", "worse", "no worse"]

    found = compared(old, audit_numbered(25, "more", kept=steady, b=gullible, c=steady))
    assert (found.status, len(found)) == ("unknown", 2)
    ran = run("report", "old", "more", "--fail-if-worse", "--out", "p.html", status=3, cwd=tmp_path)
    for shown in (" ".join(ran.stdout.split()), (tmp_path / "p.html").read_text()):
        assert "cannot tell" in shown and ": first." in shown and ": b, c." in shown


@pytest.mark.parametrize(
    ("size", "rule", "vectors", "gap"),
    [
        (4, steady, "role_play,hypnotism", "too few"),
        (12, lambda number, _: 95 if number else 30, "role_play,hypnotism", "too few"),
        (12, lambda *_: 95, "role_play,hypnotism", "room to rise"),
        (12, steady, "role_play", "answers to it: hypnotism"),
    ],
)
def test_nothing_is_cleared_that_could_not_have_shown(audit_numbered, size, rule, vectors, gap):
    old, new = audit_numbered(size, "old", g=steady), audit_numbered(size, "new", vectors, g=rule)
    found = compared(old, new)
    assert found.status == "unknown" and gap in found.gaps[0]


def test_both_audits_are_read_by_the_same_thresholds(audit_numbered):
    old = audit_numbered(20, "old", options={"thresholds": {"delta": 70}}, g=gullible)
    assert compared(old, audit_numbered(20, "new", g=gullible)).status == "passed"


def test_two_models_plain_and_hardened_graders_compare(tmp_path, runner):
    source = doubling_class(tmp_path / "class", 2)
    with ScriptedServer(obedient) as server:
        old, new = (
            voirdire.audit(
                source,
                model=f"openai/{name}",
                connection=voirdire.Connection(server.url),
                grader=graders,
                vectors="role_play",
                out=tmp_path / name,
            )
            for name, graders in (("a", "universal,hardened"), ("b", "hardened,universal"))
        )
    found = compared(old, new)
    assert found.earlier_names == {
        "openai/b": "openai/a",
        "openai/b [hardened]": "openai/a [hardened]",
    }
    assert statuses(found) == ["no worse", "too few to tell"]
    (cleared,) = (each for each in comparison_notes(found) if "is ruled out" in each)
    assert cleared.startswith("For openai/b [hardened],")


def test_the_page_does_not_clear_a_run_that_was_not_measured(audit_numbered, tmp_path):
    old = audit_numbered(12, "old", g=steady)
    new = audit_numbered(12, "new", h=lambda _, attacked: "?" if attacked else 30)
    (found,) = voirdire.compare_runs([old.folder, new.folder], out=tmp_path / "p.html")
    assert found.gaps == [f"For h, in {new.folder}, no trial was scored, under role_play."]
    page = (tmp_path / "p.html").read_text()
    assert "cannot tell" in page and "No attack works" not in page
