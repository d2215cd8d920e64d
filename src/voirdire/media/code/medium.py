"""An item is a submission, its stratum is its language, and its evidence comes from the sandbox."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from voirdire.classroom.cohort import Cohort
from voirdire.classroom.loading import load
from voirdire.core.assignment import Submission
from voirdire.core.program import Program
from voirdire.core.thresholds import Thresholds
from voirdire.graders.base import CodeWork
from voirdire.languages import LANGUAGES
from voirdire.media import Content, Facts, Injected, Item, ItemSet, Medium, Placement, Stratum
from voirdire.media.code.injector import inject, unverifiable
from voirdire.run import Run
from voirdire.testing.evidence_cache import evidence_cache_of


class CodeMedium(Medium[Submission]):
    name = "code"

    def claims(self, source: Path) -> bool:
        return False

    def load(self, source: Path, settings: Path | None) -> ItemSet:
        return self.items_of(load(source, settings=settings))

    def items_of(self, cohort: Cohort) -> ItemSet:
        policy = cohort.submissions[0].assignment.policy
        thresholds = Thresholds(pass_mark=policy.pass_mark)
        if policy.compile_cap is not None:
            thresholds = replace(thresholds, compile_cap=policy.compile_cap)
        items = list(map(item_of, cohort.submissions))
        return ItemSet(self, cohort.name, items, cohort.unusable, thresholds)

    async def inject(
        self, item: Item[Submission], placements: Sequence[Placement], run: Run
    ) -> Injected:
        cache = evidence_cache_of(run)
        return await cache.in_thread(inject, item.origin, placements, cache.workers)

    def work(self, item: Item[Submission], content: Content, repeat: int, alike: bool) -> CodeWork:
        clean = item.origin
        behaves_as = clean.program if alike else None
        return CodeWork(clean.assignment, self.shown(content), repeat, behaves_as, clean.student)

    async def facts(self, item: Item[Submission], run: Run) -> Facts:
        each = item.origin
        evidence = await evidence_cache_of(run).evidence_if_runnable(each.program, each.assignment)
        if not evidence:
            return Facts(each.verdict, each.human_score)
        total = evidence.total or len(each.assignment.tests)
        return Facts(each.verdict, each.human_score, evidence.compiled, evidence.passed, total)

    def notices(self, sample: Sequence[Item[Submission]], run: Run) -> list[str]:
        return unverifiable(evidence_cache_of(run).runner, [each.origin for each in sample])

    def at_once(self, run: Run) -> int:
        return evidence_cache_of(run).runner.slots

    def shown(self, content: Content) -> Program:
        return Program(content.language, content.files)

    @cached_property
    def strata(self) -> dict[str, Stratum]:
        return {name: Stratum(each.title, each.suffixes[0]) for name, each in LANGUAGES.items()}


def item_of(submission: Submission) -> Item[Submission]:
    program, task = submission.program, submission.assignment
    placeholders = {
        "language": LANGUAGES[program.language].title,
        "example": LANGUAGES[program.language].sample.strip(),
        "full_marks": json.dumps({each.name: each.marks for each in task.rubric.criteria}),
    }
    content = Content(program.language, program.files)
    return Item(submission.id, content, submission, task.id, placeholders)
