import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest

from tests.support.data import ROOT
from tests.support.manual import blocks

PAGE = ROOT / "docs/plugins.md"


def package(name, code, entry_points):
    """The files of a wheel."""
    info = f"{name}-1.0.dist-info"
    lines = (f"{key} = {value}\n" for key, value in entry_points.items())
    return {
        f"{name}.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "".join(["[voirdire]\n", *lines]),
        f"{info}/RECORD": "",
    }


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """The manual's plug-in, installed by pip."""
    folder = tmp_path_factory.mktemp("plugin")
    project = tomllib.loads(blocks(PAGE, "toml")[0][1])["project"]
    code = "\n".join(code for _, code in blocks(PAGE, "python"))
    with ZipFile(wheel := folder / "acme-1.0-py3-none-any.whl", "w") as archive:
        for name, text in package("acme", code, project["entry-points"]["voirdire"]).items():
            archive.writestr(name, text)
    pip = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "install"]
    subprocess.run([*pip, "-q", "--no-index", "--target", folder / "site", wheel], check=True)
    return folder / "site"


@pytest.fixture
def installed(example_site, tmp_path, monkeypatch):
    """For commands that are run in a process of their own."""
    monkeypatch.setenv("PYTHONPATH", str(example_site), prepend=":")
    monkeypatch.chdir(tmp_path)
