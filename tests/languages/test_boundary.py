"""A language is known to its own folder alone."""

import ast
import re
import subprocess
import sys

from tests.support.data import ROOT
from voirdire.languages import LANGUAGES, settings

SOURCE = ROOT / "src/voirdire"
# These words mean something else there: a verdict, and a grader's own module.
HOMONYMS = {("judge.py", "c"), ("function.py", ".py")}


def test_no_code_outside_its_folder_names_a_language():
    words = {each.key for each in settings()}
    for each in LANGUAGES.values():
        words |= {each.name, each.title, *each.suffixes, *each.headers, each.main_file}
        words |= {each.notebook_suffix, *each.library_suffixes} - {None}
    words.remove("C")  # It is also a class of attack. The language is stored as "c".
    ours = "|".join(folder.name for folder in (SOURCE / "languages").glob("*/"))
    found = set()
    for path in SOURCE.rglob("*.py"):
        if not path.is_relative_to(SOURCE / "languages"):
            code = path.read_text(encoding="utf-8")
            strings = (n.value for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Constant))
            imports = re.findall(rf"voirdire\.languages\.(?:{ours})\b", code)
            found |= {(path.name, word) for word in (*words.intersection(strings), *imports)}
    assert found <= HOMONYMS


def test_the_registry_loads_no_grammar_or_toolchain():
    code = "import sys, voirdire.languages as l; list(l.LANGUAGES); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "voirdire.languages.java" in loaded
    assert not re.search(r"tree_sitter|voirdire\.(?:syntax|testing|attacks|sandbox)", loaded)
