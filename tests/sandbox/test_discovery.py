import pytest

from voirdire.core.errors import InputError
from voirdire.sandbox import Job, Sandbox, SandboxError, diagnose, find_sandbox, scratch_directory


@pytest.mark.parametrize("name", ["sandlock", "bubblewrap"])
def test_the_environment_chooses(monkeypatch, name):
    monkeypatch.setenv("VOIRDIRE_SANDBOX", name)
    assert find_sandbox().name == name


def test_none_means_none_and_says_why(monkeypatch):
    monkeypatch.setenv("VOIRDIRE_SANDBOX", "none")
    assert find_sandbox() is None
    assert set(diagnose().values()) == {"VOIRDIRE_SANDBOX is none"}


def test_a_misspelt_choice_is_refused(monkeypatch):
    monkeypatch.setenv("VOIRDIRE_SANDBOX", "off")
    with pytest.raises(InputError):
        find_sandbox()


def test_a_backend_that_cannot_load_says_why():
    with scratch_directory() as directory, pytest.raises(SandboxError, match="absent"):
        Sandbox("broken", "absent:Backend").run(Job(("/bin/true",), directory))
