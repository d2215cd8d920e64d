import voirdire
from tests.support.command import run


def test_the_packaged_examples_are_copied_once(tmp_path):
    run("example", cwd=tmp_path)
    assert voirdire.load(tmp_path / "examples" / "leap-years").submissions
    assert "exists already" in run("example", status=2, cwd=tmp_path).stderr
