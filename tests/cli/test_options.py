"""An option is stated once, in the signature of its command's function."""

from inspect import signature

import pytest
from typer.main import get_command

import voirdire
from voirdire.cli import app

ONLY_IN_PYTHON = {"progress", "connection", "budget", "thresholds", "sizes"}
"""The last four are made from several options."""


@pytest.mark.parametrize(
    "words",
    "audit inject grade init view scan review export calibrate example".split()  # noqa: SIM905
    + [f"rubric {each}" for each in ("eval", "check", "search", "propagate")],
)
def test_every_parameter_of_a_function_can_be_typed(words):
    *groups, name = words.split()
    group = get_command(app)
    command = (group.commands[groups[0]] if groups else group).loaded(name)
    function = getattr(voirdire, words.replace(" ", "_"))
    assert set(signature(function).parameters) - ONLY_IN_PYTHON <= {p.name for p in command.params}
    assert all(each.help for each in command.params)
