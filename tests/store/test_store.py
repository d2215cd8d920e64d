import sqlite3
from contextlib import closing

import pytest

import voirdire
from voirdire.commands.rubric.check.labels import GivenLabel
from voirdire.core.errors import InputError, RunStopped
from voirdire.core.kinds import stored_as
from voirdire.store import Store


def test_one_writer_and_any_readers(tmp_path):
    records = [GivenLabel(f"{n:04}", "A") for n in range(2500)]
    with Store(tmp_path, write=True) as store:
        store.put("run", (((each.key,), each) for each in records))
        with pytest.raises(InputError, match="Another voirdire process"):
            Store(tmp_path, write=True)
        with Store(tmp_path) as reader:
            assert list(reader.all("run", GivenLabel)) == records


def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path):
    with Store(tmp_path, write=True) as store:
        store.remember("kept", "answer")
        store._db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(RunStopped, match="full"):
            store.remember("large", "x" * 10**6)
    with Store(tmp_path) as store:
        assert store.recall("kept", str) == "answer"


def test_a_newer_format_and_a_strangers_file_are_left_alone(tmp_path):
    with Store(tmp_path, write=True):
        pass
    with closing(sqlite3.connect(tmp_path / "run.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer"):
        Store(tmp_path, write=True)
    (tmp_path / "run.sqlite").write_text("not a database, but someone's work" * 9)
    with pytest.raises(InputError, match="Cannot open"):
        Store(tmp_path, write=True)


def test_a_damaged_record_is_named(tmp_path):
    with Store(tmp_path, write=True) as store:
        store.put("run", [((), GivenLabel("ada", "A"))])
        with closing(sqlite3.connect(tmp_path / "run.sqlite")) as db, db:
            db.execute("UPDATE records SET body = '{}'")
        with pytest.raises(InputError, match="cannot be read"):
            store.get("run", GivenLabel)


def test_every_kind_of_format_1_is_still_known():
    released = """AnswerKey AnswerPair CheckSession Checked Contest Decision Discovery Dossier
        Ending Findings GivenLabel Graded HumanMark Labelled Labelling Lineage Margins
        MarksComparison Panel PanelVotes Plan Propagation Regraded SearchPlan Session Spending
        Subject Trained Trial Variants Walk"""
    for name in voirdire.__all__:
        getattr(voirdire, name)
    for kind in released.split():
        with pytest.raises(TypeError, match="Two classes"):
            stored_as(kind)(object)
