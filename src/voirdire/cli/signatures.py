"""A command's options, read from the signatures of the functions that it calls."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import Parameter, Signature, signature
from os import PathLike
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, NamedTuple, TypeAliasType, Union, get_args, get_origin

import typer

from voirdire.cli.calls import Call
from voirdire.core.options import Argument, Option, OptionsOf

type Function = Callable[..., Any]


class _Stated(NamedTuple):
    name: str
    type: Any
    note: Any
    default: Any

    @property
    def key(self) -> str:
        """Its name on the command line."""
        return (self.note.flag or self.name).removeprefix("--").replace("-", "_")


def for_typer(command: Function) -> Function:
    """A parameter that is annotated with a function is given a `Call` of that function."""
    calls = [each for each in _stated(command) if callable(each.note)]
    declared = {
        each.key: _declare(each, is_optional=NoneType in get_args(call.type))
        for call in reversed(calls)
        for each in _options(call.note)
    }
    in_order = dict.fromkeys(each.key for call in calls for each in _options(call.note))
    parameters = [
        *(declared[key] for key in in_order),
        *(_declare(each, is_optional=False) for each in _options(command)),
    ]

    def run(**typed: Any) -> None:
        given = {
            key: value
            for key, value in typed.items()
            if value not in (None, []) and value is not False
        }
        bound = {
            each.name: _call(each, {k: v for k, v in given.items() if k in declared})
            for each in calls
        }
        command(**bound, **_keywords(command, given))

    vars(run)["__signature__"] = Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    run.__doc__ = command.__doc__
    return run


def _call(call: _Stated, given: dict[str, Any]) -> Call | None:
    """None if it lacks something that it needs."""
    options = list(_options(call.note))
    if any(each.default is Parameter.empty and each.key not in given for each in options):
        return None
    others = sorted(given.keys() - {each.key for each in options})
    return Call(call.note, _keywords(call.note, given), others)


def _keywords(function: Function, given: dict[str, Any]) -> dict[str, Any]:
    keywords = {}
    for each in _stated(function):
        match each.note:
            case OptionsOf(shape, build):
                keywords[each.name] = (build or shape)(**_keywords(shape, given))
            case Option(convert=convert) if each.key in given:
                keywords[each.name] = convert(given[each.key]) if convert else given[each.key]
    return keywords


def _stated(function: Function) -> Iterator[_Stated]:
    for each in signature(function).parameters.values():
        if get_origin(annotation := _plain(each.annotation)) is Annotated:
            yield _Stated(
                each.name, annotation.__origin__, annotation.__metadata__[0], each.default
            )


def _options(function: Function) -> Iterator[_Stated]:
    for each in _stated(function):
        if isinstance(each.note, OptionsOf):
            yield from _options(each.note.shape)
        elif isinstance(each.note, Option):
            yield each


def _declare(stated: _Stated, *, is_optional: bool) -> Parameter:
    """With no default of its own, so that the function's applies."""
    note, default = stated.note, stated.default
    kind = note.typed_as or _as_typed(stated.type)
    is_worth_saying = kind is not bool and isinstance(default, int | float | str)
    said = note.help + f" By default, {default}." * (is_worth_saying and "efault" not in note.help)
    if isinstance(note, Argument):
        info = typer.Argument(help=said, metavar=note.metavar)
    else:
        flag = f"--{stated.key.replace('_', '-')}"
        info = typer.Option(flag, help=said, metavar=note.metavar)
    is_required = default is Parameter.empty and not (is_optional and type(note) is Option)
    unset = Parameter.empty if is_required else False if kind is bool else None
    return Parameter(
        stated.key, Parameter.KEYWORD_ONLY, default=unset, annotation=Annotated[kind, info]
    )


def _as_typed(annotation: Any) -> Any:
    """Of all that Python may pass, the one that can be typed."""
    annotation = _plain(annotation)
    members = get_args(annotation) if get_origin(annotation) is Union else (annotation,)
    origins = {get_origin(each) or each: each for each in members}
    if several := next(
        (origins[each] for each in (Sequence, Iterable, list) if each in origins), None
    ):
        return list[_as_typed(get_args(several)[0])]  # type: ignore[misc]
    if origins.keys() & {PathLike, Path}:
        return Path
    return next(each for each in (bool, int, float, str) if each in origins)


def _plain(annotation: Any) -> Any:
    return annotation.__value__ if isinstance(annotation, TypeAliasType) else annotation
