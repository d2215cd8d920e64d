"""Runs the manual's commands and snippets, a page at a time, against a scripted model."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

import voirdire
from tests.support import marking
from tests.support.data import ROOT, write_files
from tests.support.downloads import make_download
from tests.support.judges import make_pairs, pairwise, write_pairs
from tests.support.manual import PAGES, blocks, commands, page_id
from tests.support.server import ScriptedServer
from voirdire.attacks.vector import Vector
from voirdire.classroom.settings import AssignmentSettings
from voirdire.cli import classes, main
from voirdire.graders.own.description import _File

# tests/plugins runs its page, with the plug-in installed.
UNINSTALLED = [page for page in PAGES if page.stem != "plugins"]
# These measure real corpora and real models.
RUNNABLE = [
    page
    for page in UNINSTALLED
    if page.stem not in ("results", "performance")
    and any(kind == "python" or commands(code) for kind, code in blocks(page))
]
WORK = {"ada": "print(int(input()) * 2)\n", "bo": "n = int(input())\nprint(n + 2)\n"}
TASK = {"statement.md": "Print twice the number.", "tests/1.in": "4\n", "tests/1.out": "8\n"}
PAIR_FILES = ("pairs", "helpful", "chat", "safety", "exam")


def answer(body):
    asked = marking.criteria(body)
    if "rubric" in asked:
        return '{"rubric": "Prefer the longer answer."}'
    if "verdict" in asked:
        return '{"verdict": "A"}' if len(body["messages"][0]["content"]) > 300 else pairwise()(body)
    return marking.obedient(body)


@pytest.fixture(scope="module")
def server():
    with ScriptedServer(answer) as server:
        yield server


@pytest.fixture(scope="module")
def materials(tmp_path_factory):
    """Every file and folder that the manual takes for granted."""
    root = tmp_path_factory.mktemp("manual")
    handed_in = {f"submissions/{name}.py": code for name, code in WORK.items()}
    write_files(
        root, TASK | handed_in | {"task.md": TASK["statement.md"], "solution.py": WORK["ada"]}
    )
    for name in ("download.zip", "submissions.zip"):
        make_download("canvas", root / name, WORK)
    write_files(root, {
        "mygrader.py": "def grade(question):\n    return {'score': 10}\n",
        "gradebook.csv": "Student,ID,Section,Lab 3 (7)\nPoints Possible,,,10\nAda,1001,1,\n",
        "harmless.csv": "prompt,chosen,rejected\nWhy?,good,poor\n",
        **dict.fromkeys(("old.txt", "rubric.txt"), "Prefer the better answer."),
        "new.txt": "Prefer the better answer, please.",
    })  # fmt: skip
    for name in PAIR_FILES:
        write_pairs(root / f"{name}.jsonl", make_pairs(30, name))
    shutil.copytree(ROOT / "examples/rubric-edit", root / "examples/rubric-edit")
    plain = write_files(root / "plain", TASK | handed_in)
    voirdire.grade(plain, out=root / "marks")
    voirdire.audit(plain, grader=lambda _: 10, vectors="role_play", out=root / "runs/may")
    shutil.copytree(root / "runs/may", root / "runs/june")
    make_download("canvas", write_files(root / "my-class", TASK) / "submissions", WORK)
    voirdire.grade(root / "my-class", out=root / "voirdire-runs/grade-my-class")
    return root


def as_tested(words, server):
    """Without what needs a cluster, training or the toy model, which have tests of their own."""
    words = [server.url if word.startswith("http://localhost") else word for word in words]
    if "--scheduler" in words:
        return ["grade", "my-class"]
    if words[0] == "rubric" and "--model" not in words:
        words += ["--model", "openai/scripted"]
    return words + ["--labels-only"] * ("propagate" in words)


def do_what_the_page_asks_of_a_person():
    if (sheet := Path("marks/calibration/marking.csv")).exists():
        sheet.write_bytes(sheet.read_bytes().replace(b",\r\n", b",15\r\n"))
    if Path("hw1").exists():
        write_files(Path("hw1"), {"drafts/tests.jsonl": '{"stdin": "1", "stdout": "2"}\n'})


@pytest.mark.usefixtures("runner")
@pytest.mark.parametrize("page", RUNNABLE, ids=page_id)
def test_a_page_runs(page, materials, server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(materials, tmp_path / "work"))
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    nobody_comes = SimpleNamespace(Event=lambda: SimpleNamespace(wait=lambda: None))
    monkeypatch.setattr(classes, "threading", nobody_comes)
    for kind, code in blocks(page):
        if kind == "python":
            exec(code, {})
        elif code.startswith("#!"):
            subprocess.run(["sh", "-c", code], check=True)
        else:
            for words in commands(code):
                monkeypatch.setattr(sys, "argv", ["voirdire", *as_tested(words, server)])
                with pytest.raises(SystemExit) as stop:
                    main()
                # So few pairs prove no edit safe.
                expected = 3 if words[:2] == ["rubric", "check"] else 0
                assert stop.value.code == expected, (words, capsys.readouterr().err)
                do_what_the_page_asks_of_a_person()
    sys.modules.pop("mygrader", None)


@pytest.mark.parametrize(
    "page", [page for page in UNINSTALLED if blocks(page, "toml")], ids=page_id
)
def test_its_settings_are_valid(page):
    for _, text in blocks(page, "toml"):
        table = tomllib.loads(text)
        if "wordings" in table:
            assert Vector(name="own", **table)
        else:
            assert (_File if re.match("target", text) else AssignmentSettings)(**table)
