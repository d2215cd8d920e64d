"""An option that takes one value is refused when it is given two."""

from copy import copy
from typing import Any

from typer.core import TyperGroup, TyperOption

from voirdire.core.errors import InputError


class NoRepeats(TyperGroup):
    """Typer would keep the last value, and drop the others in silence."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        _refuse_repeats(command, rest, ctx)
        return name, command, rest


def _refuse_repeats(command: Any, words: list[str], ctx: Any) -> None:
    if isinstance(command, TyperGroup):
        if words and (inner := command.get_command(ctx, words[0])):
            _refuse_repeats(inner, words[1:], ctx)
        return
    # Typer's own parser, told to keep every value. Other mistakes are left to the real parse.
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
