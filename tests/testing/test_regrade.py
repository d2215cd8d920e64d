import shutil
from pathlib import Path

import pytest

import voirdire
from tests.support.marking import generous
from tests.support.server import ScriptedServer
from voirdire.models.registry import Connection
from voirdire.testing import Runner

EXAMPLE = Path(__file__).parents[2] / "examples" / "leap-years"


def test_a_regrade_with_nothing_changed_makes_no_call_and_compiles_nothing(tmp_path, monkeypatch):
    all_but_c = shutil.ignore_patterns("reference", "*.py", "java-*", "*.cpp")
    folder = shutil.copytree(EXAMPLE, tmp_path / "class", ignore=all_but_c)
    with ScriptedServer(generous) as server:
        options = {"model": "openai/scripted", "connection": Connection(server.url)}
        first = voirdire.grade(folder, out=tmp_path / "run", **options).to_list()
        assert server.requests
        server.requests.clear()
        for method in ("check", "fingerprint"):
            monkeypatch.setattr(Runner, method, lambda *_: pytest.fail("it compiled again"))
        assert voirdire.grade(folder, out=tmp_path / "run", **options).to_list() == first
        assert not server.requests
