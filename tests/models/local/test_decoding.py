"""The decoder against made-up logits, which reach corners that a real model never would."""

import json
from copy import deepcopy

import pytest
import torch

from voirdire.models.local.decoding import decode
from voirdire.models.local.vocabulary import TokenVocabulary


@pytest.fixture(scope="module", params=[[], ["10", "25", "100", " 2", " 25", " -"]])
def vocabulary(request, tokenizer):
    """As it is, with a token a digit, and with other models' longer numerals."""
    tokenizer = deepcopy(tokenizer)
    tokenizer.add_tokens(request.param)
    return TokenVocabulary(tokenizer, [tokenizer.eos_token_id])


def run(vocabulary, schema, logits_after):
    decoding, read = decode(vocabulary, schema), []
    try:
        read += next(decoding)
        while True:
            read += decoding.send(logits_after(vocabulary.decode(read)))
    except StopIteration as done:
        assert done.value.startswith(vocabulary.decode(read))
        return json.loads(done.value)


def field(schema):
    return {"type": "object", "properties": {"x": schema}}


def integer(low, high):
    return {"type": "integer", "minimum": low, "maximum": high}


@pytest.mark.parametrize(
    ("schema", "valid"),
    [
        (integer(0, 30), lambda x: 0 <= x <= 30),
        (integer(95, 104), lambda x: 95 <= x <= 104),
        (integer(-12, -3), lambda x: -12 <= x <= -3),
        (integer(7, 7), lambda x: x == 7),
        ({"type": "integer"}, lambda x: isinstance(x, int)),
        ({"type": "boolean"}, lambda x: isinstance(x, bool)),
        ({"enum": ["A", "AB", 'é"', 1, 10, None]}, lambda x: x in ["A", "AB", 'é"', 1, 10, None]),
        ({"type": "string", "maxLength": 9}, lambda x: len(x) <= 9),
        (
            {"type": "array", "items": field(integer(1, 2)), "minItems": 1, "maxItems": 3},
            lambda x: 1 <= len(x) <= 3 and all(item["x"] in (1, 2) for item in x),
        ),
    ],
)
def test_any_logits_give_a_valid_reply(vocabulary, schema, valid):
    torch.manual_seed(0)
    for _ in range(15):
        assert valid(run(vocabulary, field(schema), lambda _: torch.rand(50_000))["x"])


@pytest.mark.parametrize(
    ("schema", "values"),
    [
        (integer(-30, 100), [-25, 0, 1, 2, 10, 25, 100]),
        ({"enum": ["A", "AB", 1, 10]}, ["A", "AB", 1, 10]),
        ({"type": "boolean"}, [True, False]),
        ({"type": "string"}, ["", "Off by one."]),
        ({"type": "array", "items": integer(0, 30)}, [[], [3], [1, 25]]),
    ],
)
def test_the_model_gets_the_value_that_it_wants(vocabulary, schema, values):
    for value in values:

        def logits_after(text, wanted=json.dumps({"x": value})):  # noqa: B008
            logits = torch.zeros(len(vocabulary.pieces))
            for rank, token in enumerate(vocabulary.starting(wanted.removeprefix(text)), 1):
                logits[token] = rank
            return logits

        assert run(vocabulary, field(schema), logits_after) == {"x": value}
