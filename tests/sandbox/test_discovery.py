import subprocess
import sys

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


@pytest.mark.parametrize("backend", ["sandlock"])
def test_processes_are_limited_where_namespaces_are_forbidden(backend):
    script = f"""
from voirdire.sandbox import BACKENDS, Job, Limits, scratch_directory
with scratch_directory() as directory:
    loop = "for i in $(seq 30); do sleep 9 & echo $i; done"
    job = Job(("/bin/sh", "-c", loop), directory, limits=Limits(processes=9))
    ran = BACKENDS[{backend!r}].run(job)
print(len(ran.stdout.split()))
"""
    container = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--unshare-user",
        "--disable-userns",
        "--uid",
        "7",
    ]
    assert 0 < int(subprocess.check_output([*container, sys.executable, "-c", script])) < 9
