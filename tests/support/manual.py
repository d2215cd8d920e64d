"""The manual's pages, and the code in them."""

import re
import shlex

from tests.support.data import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "examples/README.md"]


def page_id(path):
    return str(path.relative_to(ROOT))


def blocks(path, language=r"\w*"):
    """Each with its language."""
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", path.read_text())
    return [(kind, code) for kind, code in found if re.fullmatch(language, kind)]


def commands(code):
    """The words after `voirdire`, on each line that starts with it."""
    lines = re.findall(r"(?m)^(?:\$ )?voirdire (.*)", code.replace("\\\n", " "))
    return [shlex.split(line, comments=True) for line in lines]
