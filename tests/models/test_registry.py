import os
import subprocess
import sys

import pytest

from voirdire.core.errors import InputError
from voirdire.models.registry import Connection, open_model


@pytest.fixture(autouse=True)
def _no_variables(monkeypatch):
    monkeypatch.setattr(os, "environ", {})


@pytest.mark.parametrize(
    ("name", "base_url", "fix"),
    [
        ("gpt-6-luna", None, "provider/name"),
        ("openai/", None, "provider/name"),
        ("acme/model", None, "openrouter"),
        ("openai/gpt-6-luna", None, "OPENAI_API_KEY"),
        ("google/gemini", None, "GEMINI_API_KEY"),
        ("azure/deployment", None, "AZURE_OPENAI_ENDPOINT"),
        ("openai/m", "localhost:8000", "http://"),
        ("openai/m", "http://me:hunter22@localhost:port", "http://"),
    ],
)
def test_a_mistake_names_its_fix(name, base_url, fix):
    with pytest.raises(InputError) as caught:
        open_model(name, Connection(base_url))
    assert fix in caught.value.fix
    assert "hunter22" not in str(caught.value)


def test_a_providers_key_is_not_used_in_clear_text():
    os.environ["ANTHROPIC_API_KEY"] = "sk-ant-secret"
    with pytest.raises(InputError, match="VOIRDIRE_API_KEY"):
        open_model("anthropic/claude", Connection("http://gateway.invalid"))


@pytest.mark.parametrize(
    ("name", "variables", "url", "concurrency"),
    [
        ("openai/m", {"OPENAI_API_KEY": "k"}, "https://api.openai.com/v1/chat/completions", 200),
        ("openai/m", {"OPENAI_BASE_URL": "http://box/v1/"}, "http://box/v1/chat/completions", 64),
        ("ollama/m", {}, "http://localhost:11434/api/chat", 4),
        ("ollama/m", {"OLLAMA_HOST": "box"}, "http://box:11434/api/chat", 4),
    ],
)
def test_the_usual_variables_are_read(name, variables, url, concurrency):
    os.environ.update(variables)
    model = open_model(name)
    assert (model.identity, model.concurrency) == (f"{name} at {url}", concurrency)


def test_limits_must_be_positive():
    with pytest.raises(InputError, match="rpm"):
        Connection(rpm=0)


def test_importing_the_registry_is_cheap():
    check = "import sys, voirdire.models.registry; assert 'aiohttp' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)
