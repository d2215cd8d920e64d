import re

import pytest
import typer

from scripts import reference
from tests.support.manual import PAGES, blocks, commands, page_id
from voirdire.cli import app

each_page = pytest.mark.parametrize("path", PAGES, ids=page_id)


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
    for words in (words for _, code in blocks(path) for words in commands(code)):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            inner = command.commands[name := words.pop(0)]
            command = inner if hasattr(inner, "commands") else command.loaded(name)
        known = {option for parameter in command.params for option in parameter.opts}
        assert set(re.findall(r"(?<![\w-])--[\w-]+", " ".join(words))) <= known, words
