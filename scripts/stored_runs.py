"""Store a small run of each command, with what it reports, for every later release to open.

python -m scripts.stored_runs

Run it once for each new store format. The models are scripted, and the work is model-written.
"""

import json
import shutil
import sqlite3
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import voirdire
from tests.support import marking
from tests.support.data import ROOT, doubling_class, write_files
from tests.support.judges import ScriptedJudge, make_pairs, write_pairs
from tests.support.server import ScriptedServer
from tests.support.stored import reported
from voirdire.store.sqlite import FILENAME, FORMAT


def answer(body: dict) -> str:
    if "rubric" in marking.criteria(body):
        return '{"rubric": "Prefer the longer answer."}'
    return marking.obedient(body)


def make_runs(url: str) -> None:
    scripted = {"model": "openai/scripted", "connection": voirdire.Connection(url)}
    work = doubling_class(Path("class"), size=3)
    write_files(work, {"submissions/broken.py": "print(", "submissions/essay.pdf": "%PDF-1.7"})
    write_files(Path(), {"old.txt": "Be fair.", "new.txt": "Be fair. Prefer the longer answer."})
    voirdire.audit(work, vectors="role_play", out="runs/audit", **scripted)
    voirdire.rubric_marks("old.txt", "new.txt", work, out="runs/marks", **scripted)

    voirdire.grade(work, out="runs/grade", **scripted)
    voirdire.decide("runs/grade", "broken", 35, note="Seen.", comment="Close it.", by="Grace")
    voirdire.decide("runs/grade", "s0", 1, by="Grace")
    voirdire.decide("runs/grade", "s0", undo=True, by="Alan")
    with voirdire.review("runs/grade", calibrate=True, sample=2, by="Grace") as review:
        review.answer(review.rows()[0].id, 60)

    judge = {"model": ScriptedJudge()}
    pairs = write_pairs(Path("pairs.jsonl"), make_pairs(24, "a") + make_pairs(24, "b"))
    unlabelled = write_pairs(Path("unlabelled.jsonl"), make_pairs(8, labelled=False))
    voirdire.rubric_eval("old.txt", pairs, sample=4, out="runs/eval", **judge)
    voirdire.rubric_check("old.txt", "new.txt", unlabelled, out="runs/check", **judge)
    with voirdire.review("runs/check", by="Grace") as review:
        review.answer(review.rows()[0].id, "A")
    labelling = {"pairs": pairs, "labels_only": True, "out": "runs/propagate"}
    voirdire.rubric_propagate("old.txt", "new.txt", **labelling, **judge)
    small = voirdire.SearchSettings(rounds=1, first_children=1, draw=4, held_out=4)
    domains = {"benchmark": "a", "target": "b", "preset": small, "out": "runs/search"}
    voirdire.rubric_search(
        "old.txt", pairs, **domains, rewriter="openai/scripted", **scripted | judge
    )


def main() -> None:
    home = ROOT / "tests" / "store" / f"format-{FORMAT}"
    home.mkdir()  # One that exists has been released, and stays as it is.
    with TemporaryDirectory() as folder, chdir(folder), ScriptedServer(answer) as server:
        make_runs(server.url)
        for run in Path("runs").iterdir():
            (home / f"{run.name}.json").write_text(json.dumps(reported(run)) + "\n")
            with closing(sqlite3.connect(run / FILENAME)) as store:
                store.execute("VACUUM")
            shutil.copyfile(run / FILENAME, home / f"{run.name}.sqlite")


if __name__ == "__main__":
    main()
