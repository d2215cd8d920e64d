"""Half characters, control characters and narrow terminals."""

import json
import os
from dataclasses import dataclass

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

import voirdire
from tests.support.command import run
from tests.support.data import write_files
from tests.support.marking import opinion
from tests.support.server import ScriptedServer, completion
from voirdire.core.kinds import stored_as
from voirdire.core.surrogates import mended_json
from voirdire.files.records import numbered_lines
from voirdire.files.writing import write_csv, write_text
from voirdire.store import Store, digest

HALF = "\ud83d"
CONTROLS = "\x1b\x00\x7f\x9b\r\u202e\u200b"
PERSIAN = "می\u200cشود"
FILES = {"statement.md": "Print a number.", "submissions/josé.py": "print(1)\n"}


@given(st.text(st.sampled_from('\ud83d\ude00\\"ud83é😀')))
def test_only_half_characters_are_mended(text):
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert json.loads(mended_json(json.dumps(text))) == whole


def test_half_a_character_in_a_file_of_json(tmp_path):
    path = write_files(tmp_path, {"a.jsonl": json.dumps(f"a{HALF}")}) / "a.jsonl"
    assert [json.loads(line) for _, line in numbered_lines(path)] == ["a\ufffd"]


@stored_as("Note")
@dataclass(frozen=True)
class Note:
    name: str
    more: dict[str, tuple[str, ...]]


def test_names_that_are_not_utf8_are_stored_and_stay_apart(tmp_path):
    names = [os.fsdecode(b"\xfc"), os.fsdecode(b"\xfd")]
    notes = [Note(name, {name: (name,)}) for name in names]
    assert len(set(map(digest, notes))) == 2
    with Store(tmp_path, write=True) as store:
        store.put("run", (((each.name,), each) for each in notes))
        for name, stored in zip(names, store.all("run", Note), strict=True):
            assert store.get("run", Note, name) == store.get("run", Note, stored.name) == stored


def escaped_in_the_reply(body):
    return opinion(body, 1, comment=f"Fine {HALF}{CONTROLS}")


def escaped_in_the_envelope(body):
    return opinion(body, 1, comment="Fine @").replace("@", HALF)


def half_its_bytes(body):
    whole = json.dumps(completion(opinion(body, 1, comment="Fine @"))).encode()
    return web.Response(body=whole.replace(b"@", "😀".encode()[:2]))


@pytest.mark.parametrize("answer", [escaped_in_the_reply, escaped_in_the_envelope, half_its_bytes])
def test_half_an_emoji_in_a_reply(tmp_path, runner, answer):
    with ScriptedServer(answer) as server:
        options = {"model": "openai/m", "connection": voirdire.Connection(server.url)}
        for _ in range(2):
            result = voirdire.grade(write_files(tmp_path, FILES), out=tmp_path / "run", **options)
            assert result.grades[0].score == 100 and len(server.requests) == 1
    sheet = (tmp_path / "run" / "grades.csv").read_bytes().decode().replace("\r\n", "\n")
    assert "Fine \ufffd" in sheet and set(CONTROLS).isdisjoint(sheet)


@pytest.mark.parametrize("answer", [{"score": 70, HALF: [HALF]}, f'{{"score": 70}} {HALF}'])
def test_half_an_emoji_from_an_own_grader(tmp_path, runner, answer):
    source = write_files(tmp_path, FILES)
    result = voirdire.grade(source, grader=lambda question: answer, out=tmp_path / "run")
    assert result.grades[0].score == 70


def test_no_file_holds_a_control_character_but_words_keep_their_joiners(tmp_path):
    text = f"{CONTROLS} {PERSIAN}"
    write_csv(tmp_path / "a.csv", [text], [[text]])
    write_text(tmp_path / "a.txt", text)
    write_text(tmp_path / "a.jsonl", json.dumps(text, ensure_ascii=False))
    for path in tmp_path.iterdir():
        written = path.read_bytes().decode().replace("\r\n", "\n")
        assert set(CONTROLS).isdisjoint(written) and PERSIAN in written
    assert json.loads((tmp_path / "a.jsonl").read_bytes()) == text


def test_an_ascii_terminal_and_folders_that_are_not_utf8(tmp_path, runner, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    tests = {"tests/1.in": "", "tests/1.out": "1\n"}
    source = write_files(tmp_path / os.fsdecode(b"\xfcbung"), FILES | tests)
    printed = run("grade", source, cwd=tmp_path).stdout
    assert "jos\\xe9" in printed and "1 graded" in printed
