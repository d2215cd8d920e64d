"""Asking a model for test inputs. It never writes an expected output."""

from collections.abc import Sequence

from voirdire.core.assignment import CallTest, IoTest, SingleTest
from voirdire.core.errors import RunStopped
from voirdire.languages import title_of
from voirdire.models.asking import Answer, Asker
from voirdire.models.base import Request, object_schema

_WANTED = 12
_SCHEMA = object_schema({"inputs": {"type": "array", "items": {"type": "string"}, "minItems": 1}})
_BRIEF = (
    f"You write test inputs for a programming exercise. Give {_WANTED} short, different inputs "
    "that the task allows: ordinary cases first, then boundaries and cases that students get "
    'wrong. Give no outputs. Reply with JSON: {"inputs": ["..."]}. '
)
_STDIN = "Each input is the whole of standard input for one run."
_CALLS = "Each input is one {} expression that calls one of the functions with literals."


async def ask_for_inputs(
    asker: Asker, statement: str, functions: Sequence[str], language: str
) -> list[SingleTest]:
    """Tests whose expected outputs are still blank."""
    task = "\n".join([statement, "", "Functions:", *functions]) if functions else statement
    answer = await asker.ask(
        Request(
            _BRIEF + (_CALLS.format(title_of(language)) if functions else _STDIN),
            task,
            _SCHEMA,
            2048,
        )
    )
    if not isinstance(answer, Answer):
        raise RunStopped(
            f"The model drafted no inputs: {answer.outcome.value}.",
            fix="Run the command again, or try another model.",
        )
    inputs = [text.encode(errors="replace").decode() for text in answer.value["inputs"]]
    tidy = (text.strip() if functions else text.removesuffix("\n") + "\n" for text in inputs)
    usable = dict.fromkeys(filter(_is_expression, tidy) if functions else tidy)
    named = {text: f"drafted-{number}" for number, text in enumerate(usable, start=1)}
    return [
        CallTest(name, text, "None") if functions else IoTest(name, text, "")
        for text, name in list(named.items())[: 2 * _WANTED]
    ]


def _is_expression(text: str) -> bool:
    try:
        compile(text, "<draft>", "eval")  # and never run here
    except SyntaxError, ValueError:
        return False
    return True
