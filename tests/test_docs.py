import ast
import inspect
import re
import shlex

import pytest
import typer

import voirdire
from scripts import reference
from tests.support.data import ROOT
from voirdire.cli import app

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "examples/README.md"]
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))


def blocks(path, language=r"\w*"):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", path.read_text())
    return [code for kind, code in found if re.fullmatch(language, kind)]


def test_the_reference_is_current():
    assert reference.PAGE.read_text() == reference.page(), "run scripts/reference.py"


@each_page
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / (target or path.name)
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@each_page
def test_commands_name_real_options(path):
    text = "\n".join(blocks(path, "|sh|console")).replace("\\\n", " ")
    for line in re.findall(r"(?m)^(?:\$ )?voirdire (.*)", text):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {option for parameter in command.params for option in parameter.opts}
        assert set(re.findall(r"(?<![\w-])--[\w-]+", " ".join(words))) <= known, line


@each_page
def test_snippets_call_real_functions_with_real_keywords(path):
    for code in blocks(path, "python"):
        for call in ast.walk(ast.parse(code)):
            if isinstance(call, ast.Call) and re.fullmatch(
                r"voirdire\.\w+", ast.unparse(call.func)
            ):
                signature = inspect.signature(getattr(voirdire, call.func.attr))
                assert signature.bind(*call.args, **{each.arg: each for each in call.keywords})
