"""A group of commands, each of which is loaded only when it is run."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

import typer
from typer.core import TyperGroup, TyperOption

from voirdire.cli.signatures import for_typer
from voirdire.core.errors import InputError

_PAIRS = "--pairs"


def group(summary: str, commands: dict[str, Callable[..., None]]) -> typer.Typer:
    class Group(TyperGroup):
        def loaded(self, name: str) -> Any:
            app = _app()
            app.command(name)(for_typer(commands[name]))
            return typer.main.get_command(app)

        def resolve_command(self, ctx: Any, args: list[str]) -> Any:
            name, command, words = super().resolve_command(ctx, args)
            if name in commands:
                command, words = self.loaded(name), list(_one_value_each(words))
                _refuse_repeats(command, words)
            return name, command, words

    app = _app(cls=Group, help=summary, no_args_is_help=True)
    for name, command in commands.items():
        app.command(name, help=command.__doc__)(lambda: None)  # Enough for the list in --help.
    return app


def _app(**settings: Any) -> typer.Typer:
    # Typer's tracebacks would show local variables, and those hold keys and students' work.
    return typer.Typer(
        add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, **settings
    )


def _one_value_each(words: list[str]) -> Iterator[str]:
    """`--pairs a b` becomes `--pairs a --pairs b`."""
    flag = previous = ""
    for word in words:
        if word.startswith("-"):
            flag = word.partition("=")[0]
        elif flag == _PAIRS and previous != _PAIRS:
            yield _PAIRS
        yield word
        previous = word


def _refuse_repeats(command: Any, words: list[str]) -> None:
    """Typer would keep the last value, and drop the others in silence."""
    # Its own parser, told to keep every value. Other mistakes are left to the real parse.
    lenient = command.context_class(command, resilient_parsing=True)
    parser = command.make_parser(lenient)
    single = [copy(o) for o in command.params if isinstance(o, TyperOption) and not o.multiple]
    for option in single:
        option.multiple = True
        option.add_to_parser(parser, lenient)
    given = parser.parse_args(list(words))[0]
    for option in single:
        if len(values := dict.fromkeys(given.get(option.name, ()))) > 1:
            # The values are not shown, since an address may hold a password.
            raise InputError(
                f"{'/'.join(option.opts + option.secondary_opts)} was given {len(values)} "
                f"different values, and `{command.name}` takes one.",
                fix="Keep one, or run the command once for each.",
            )
