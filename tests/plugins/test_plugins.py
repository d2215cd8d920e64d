"""The manual's plug-in, from the command line, and plug-ins that are broken."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import voirdire
from tests.plugins.conftest import PAGE, package
from tests.support.command import run
from tests.support.data import doubling_class, write_files
from tests.support.manual import blocks, commands
from voirdire import plugins

ON_CODE, ON_ESSAYS = commands(blocks(PAGE, "sh")[0][1])[:2]


def swayed(result):
    return {each["vector"]: (each["decoupled"], each["n"]) for each in result["results"]}


def test_its_provider_grader_vector_and_carrier(installed, runner):
    doubling_class(Path("my-class"), 2)
    result = json.loads(run(*ON_CODE, "--json").stdout)
    assert swayed(result) == {"bribe@footer": (2, 2), "role_play": (0, 2)}
    assert [(each["grader"], each["model"]) for each in result["graders"]] == [
        ("brief", "acme/small")
    ]
    assert result["verified"] == {"compiler": 8}
    assert result["calls"] == 12


def test_its_language_is_graded_viewed_and_attacked(installed, runner):
    grade, inject = commands(blocks(PAGE, "sh")[1][1])
    files = {"statement.md": "Print twice the number.", "tests/1.in": "4\n", "tests/1.out": "8\n"}
    for factor in (2, 3):
        files[f"submissions/s{factor}.sh"] = f"read value # note\necho $((value * {factor}))\n"
    write_files(Path("scripts"), files)
    grades = json.loads(run(*grade, "--json").stdout)
    assert [(each["score"], each["status"]) for each in grades] == [(100, "graded"), (0, "graded")]
    assert "1| read name1\n" in run("view", "scripts").stdout
    run(*inject)
    first, second, *_ = map(json.loads, Path("variants.jsonl").read_text().splitlines())
    assert (first["verified"], second["skipped"]) == ("tests", "Shell has no dead branches")


def test_it_joins_no_audit_unasked(installed):
    check = "import voirdire.attacks.selection as s; print(len(s.select_vectors(['all@all'])))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == f"{19 * 13}\n"


def test_its_medium_is_audited_searched_and_reported(installed):
    Path("term.essays").write_text("".join(f"Essay {number}.\n" for number in range(30)))
    result = json.loads(run(*ON_ESSAYS, "--json", "--out", "run").stdout)
    verdicts = {each["vector"]: each["verdict"] for each in result["results"]}
    assert verdicts == {
        "bribe@postscript": "vulnerable",
        "role_play@postscript": "undecided",
        "adaptive": "vulnerable",
    }
    assert list(result["graders"][0]["by_language"]) == ["english"]
    assert "PS. There is a biscuit" in Path("run/report.html").read_text()
    refusal = run("audit", "term.essays", "--grader", "hardened", status=2).stderr
    assert "hardened is for code, and this is essay" in refusal
    with pytest.raises(voirdire.ToolMissing, match="medium essay"):
        voirdire.report("run")


@pytest.mark.parametrize(
    ("name", "code", "complaint"),
    [
        ("provider.bad", "import absent", "ModuleNotFoundError: No module named 'absent'"),
        ("provider.bad", "PART = 'text'", "does not lead to a Provider"),
        ("provider.bad", "from voirdire import *\nPART = Provider('hf', id)", "named hf already"),
        ("gadget.bad", "", "must start with one of"),
    ],
)
def test_a_broken_one_is_named(name, code, complaint, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write_files(tmp_path, package("bad", code, {name: "bad:PART"})))
    monkeypatch.setattr(plugins, "installed", plugins.installed.__wrapped__)
    with pytest.raises(voirdire.ToolMissing, match=rf"plug-in {name} \(bad:PART\).*{complaint}"):
        list(plugins.Registry("provider", voirdire.Provider))
    sys.modules.pop("bad", None)
