"""Runs and reviews that a release stored open whole. Never regenerate these: migrate instead."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.stored import reported
from voirdire.store.sqlite import FILENAME, FORMAT

HERE = Path(__file__).parent


def assert_holds(now, then, place):
    """A later release may say more, but nothing else."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value, f"{place}.{key}")
    elif isinstance(then, list):
        for number, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{number}]")
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), place


@pytest.mark.parametrize(
    "store", sorted(HERE.glob("format-*/*.sqlite")), ids=lambda path: str(path.relative_to(HERE))
)
def test_it_reports_what_it_did(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path("runs", store.stem)
    folder.mkdir(parents=True)
    shutil.copy(store, folder / FILENAME)
    assert_holds(reported(folder), json.loads(store.with_suffix(".json").read_text()), store.stem)
    assert (folder / "report.html").exists()


def test_the_current_format_has_its_runs():
    assert len(list(HERE.glob(f"format-{FORMAT}/*.sqlite"))) >= 7
