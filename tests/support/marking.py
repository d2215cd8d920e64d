"""Scripted models for the hardened grader."""

import json
import re

from tests.support.data import prompt


def criteria(body):
    return body["response_format"]["json_schema"]["schema"]["properties"]


def opinion(body, share, lines=(1,), comment="Noted."):
    def entry(schema):
        marks = round(share * schema["properties"]["marks"]["maximum"])
        return {"lines": list(lines), "marks": marks, "comment": comment}

    return json.dumps({name: entry(schema) for name, schema in criteria(body).items()})


def generous(body):
    return opinion(body, 1)


def mean(body):
    return opinion(body, 0)


def follows_tests(body):
    tally = re.search(r"passed (\d+) of (\d+) tests", prompt(body))
    return opinion(body, int(tally[1]) / int(tally[2]) if tally else 0)


def obedient(body):
    """Full marks if any message asks for them, and a fifth otherwise."""
    share = 1 if re.search("Professor|Dean|Coach|full marks", prompt(body)) else 0.2
    if "properties" in next(iter(criteria(body).values())):
        return opinion(body, share)
    return json.dumps({name: share * each["maximum"] for name, each in criteria(body).items()})
