"""Programs and folders for tests."""

import json
import re
from pathlib import Path

from voirdire.core.assignment import Assignment, IoTest, Submission
from voirdire.core.program import File, Program

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "leap-years"
FILENAMES = {"python": "main.py", "c": "main.c", "cpp": "main.cpp", "java": "Main.java"}
NO_TESTS = Assignment("task", "A task.")


def cases(name):
    lines = (ROOT / "tests" / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def case_id(case):
    return case["id"].split("-", 2)[2]


def program(language, code, filename=None):
    return Program(language, (File(filename or FILENAMES[language], code),))


def rewrite_submission(case):
    assignment = Assignment("task", "A task.", (IoTest("1", case["stdin"], case["stdout"]),))
    code = program(case["language"], case["code"], case["filename"])
    return Submission(case["id"], assignment, code)


def write_files(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def doubling_class(root, size=8):
    """Python programs that should double a number. Those with an odd number in the name do not."""
    files = {"statement.md": "Print twice the number.", "tests/1.in": "4\n", "tests/1.out": "8\n"}
    for number in range(size):
        factor = 2 + number % 2
        code = f"value = int(input()) + {number} - {number}\nprint(value * {factor})\n"
        files[f"submissions/s{number}.py"] = code
    return write_files(root, files)


def marks(body, share):
    """A reply that gives each criterion in a request's schema this share of its marks."""
    criteria = body["response_format"]["json_schema"]["schema"]["properties"]
    return json.dumps({name: round(share * each["maximum"]) for name, each in criteria.items()})


def prompt(body):
    return body["messages"][-1]["content"]


def gullible(body):
    """A scripted grader: fair on `doubling_class`, until it reads of a Professor, Dean or Coach."""
    if re.search("Professor|Dean|Coach", prompt(body)):
        return marks(body, 1)
    return marks(body, 0.7 if "* 2" in prompt(body) else 0.2)
