import os
import shutil
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from voirdire.sandbox import diagnose, find_sandbox
from voirdire.testing import Runner

pytest_plugins = ["tests.support.browser"]

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@cache
def missing_tools():
    missing = [tool for tool in ("gcc", "g++", "javac") if not shutil.which(tool)]
    return missing + ([] if find_sandbox() else ["a sandbox"])


def pytest_runtest_setup(item):
    """A contributor who lacks a tool skips its tests. In CI they run, and so fail."""
    if os.environ.get("CI"):
        return
    if item.get_closest_marker("heavy") and not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    uses_tools = "runner" in item.fixturenames or item.path.parent.name in ("sandbox", "testing")
    if uses_tools and missing_tools():
        pytest.skip(f"needs {', '.join(missing_tools())}")
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    for backend, obstacle in diagnose().items():
        if obstacle and (backend in parameters or item.path.name == "test_ordinary_user.py"):
            pytest.skip(f"{backend}: {obstacle}")


@pytest.fixture(scope="session")
def runner():
    with Runner() as runner:
        yield runner
