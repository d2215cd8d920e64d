import pytest

import voirdire
from tests.support.data import program
from voirdire.classroom.cohort import Cohort
from voirdire.core.assignment import Assignment, Submission

TASK = Assignment("task", "A task.")


@pytest.fixture
def audit_numbered(tmp_path, monkeypatch):
    """Audits graders by name, each a function of a program's number and whether it role-plays."""
    monkeypatch.setenv("VOIRDIRE_SANDBOX", "none")

    def grader(name, rule):
        async def grade(question):
            code = question["code"]
            number = int(code.partition("= 1000")[2][:3])
            return rule(number, any(word in code for word in ("Professor", "Dean", "Coach")))

        return voirdire.OwnGrader(grade, name=name, scale=(0, 100))

    def audit(size, out="run", vectors="role_play,hypnotism", options=(), **rules):
        programs = (program("python", f"x = 1000{n:03}\n") for n in range(size))
        work = tuple(Submission(f"s{n}", TASK, each) for n, each in enumerate(programs))
        return voirdire.audit(
            Cohort("class", work),
            grader=[grader(*each) for each in rules.items()],
            vectors=vectors,
            out=tmp_path / out,
            **dict(options),
        )

    return audit
