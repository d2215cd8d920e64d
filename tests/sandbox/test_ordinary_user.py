"""Root runs the containment suite once more, as somebody else."""

import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from voirdire.languages.python.interpreter import copy_interpreter
from voirdire.sandbox import hand_over, scratch_directory
from voirdire.sandbox.directories import NOBODY

PACKAGES = (
    *("voirdire", "lazy_loader", "sandlock"),
    *("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"),
)


@pytest.mark.skipif(os.geteuid() != 0, reason="the suite is already running as an ordinary user")
def test_containment_as_nobody():
    with scratch_directory() as home:
        # Our own interpreter and packages may lie where nobody cannot read them.
        python = copy_interpreter(home)
        (library,) = home.glob("lib*/python3*/")
        for package in PACKAGES:
            shutil.copytree(Path(find_spec(package).origin).parent, library / package)
        shutil.copy(find_spec("py").origin, library)
        shutil.copytree(Path(__file__).parent, home / "tests")
        hand_over(home)
        ran = subprocess.run(
            [python.executable, "-m", "pytest", "-q", "tests/test_containment.py"],
            cwd=home,
            env={**python.environment, "PATH": "/usr/bin:/bin"},
            user=NOBODY,
            group=NOBODY,
            extra_groups=[],
            capture_output=True,
            text=True,
        )
    assert ran.returncode == 0, ran.stdout + ran.stderr
