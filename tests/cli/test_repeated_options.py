import pytest
from typer.core import TyperGroup, TyperOption
from typer.main import get_command
from typer.testing import CliRunner

from tests.support.command import run
from voirdire.cli import app
from voirdire.core.errors import InputError


def options_of(command, words=()):
    if isinstance(command, TyperGroup):
        for name, inner in command.commands.items():
            loaded = inner if isinstance(inner, TyperGroup) else command.loaded(name)
            yield from options_of(loaded, (*words, name))
    else:
        for option in command.params:
            if isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                yield words, option.opts[0], option.nargs


def test_every_option_that_takes_one_value_refuses_two():
    root = get_command(app)
    options = list(options_of(root))
    assert (("rubric", "check"), "--model", 1) in options
    for words, option, n in options:
        with pytest.raises(InputError, match=f"{option} was given 2 different values"):
            root.main(
                [*words, option, *"1" * n, f"{option}=2", *"2" * (n - 1)], standalone_mode=False
            )


def test_the_refusal_is_bad_input():
    done = run("rubric", "check", "a", "b", "--model", "x/a", "--model", "x/b", status=2)
    assert "--model" in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "rubric check --seed 1 --seed 1 --full --full",
        "rubric eval --model a --model b",
        "rubric check --model --seed --seed 2",
    ],
)
def test_the_same_value_twice_and_options_that_take_several_are_let_through(words):
    assert CliRunner().invoke(app, [*words.split(), "--help"]).exit_code == 0
