import pytest

import voirdire
from tests.support.data import doubling_class, marks
from tests.support.server import ScriptedServer


def test_only_the_first_provider_is_sent_to_the_base_url(tmp_path, monkeypatch, runner):
    with (
        ScriptedServer(lambda body: marks(body, 0)) as ours,
        ScriptedServer(lambda body: marks(body, 0)) as theirs,
    ):
        monkeypatch.setenv("OPENROUTER_BASE_URL", theirs.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "not-a-real-key")
        options = {"connection": voirdire.Connection(ours.url), "out": tmp_path / "run"}
        source = doubling_class(tmp_path / "class", 1)
        voirdire.audit(source, model=["openai/a", "openrouter/b"], vectors="role_play", **options)
        with pytest.raises(voirdire.InputError, match="not clear"):
            voirdire.audit(source, model=["openrouter/b", "openai/a"], **options)
    assert [{body["model"] for body in each.requests} for each in (ours, theirs)] == [{"a"}, {"b"}]
