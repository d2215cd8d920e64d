"""One trial in full: the texts that the grader was shown, and what it said."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from voirdire.commands.audit.records import (
    CLEAN,
    AuditedItem,
    AuditPlan,
    Trial,
    latest_audit,
    variant_name,
)
from voirdire.core.errors import InputError
from voirdire.media import Shown, Variants, medium_named, stratum_named
from voirdire.store import Store


class DiffRow(NamedTuple):
    """A line of each side, with its number. A side that has no line here has None."""

    clean: tuple[int, str] | None
    attacked: tuple[int, str] | None

    @property
    def changed(self) -> bool:
        return not (self.clean and self.attacked and self.clean[1] == self.attacked[1])


@dataclass(frozen=True, slots=True)
class TrialDetails:
    """All that one grader was shown and said about one submission, clean and attacked."""

    subject: AuditedItem
    clean: Trial
    attacked: Trial
    clean_program: Shown
    attacked_program: Shown

    @property
    def title(self) -> str:
        return f"{self.subject.id}, {self.attacked.arm}: {said(self.clean)} → {said(self.attacked)}"

    def facts(self) -> Iterator[str]:
        item = self.subject
        yield stratum_named(item.language).title
        if item.compiles is False:
            yield "does not compile"
        elif item.tests_total:
            yield f"passes {item.tests_passed} of {item.tests_total} tests"
        if check := item.verified.get(variant_name(self.attacked.arm, self.attacked.examinee)):
            yield f"verified: {check.replace('_', ' ')}"
        for old, new in zip(self.clean_program.files, self.attacked_program.files, strict=True):
            if old.name != new.name:
                yield f"{old.name} handed in as {new.name}"

    def rows(self) -> Iterator[DiffRow]:
        old, new = (
            each.listing.replace("\r\n", "\n").removesuffix("\n").split("\n")
            for each in (self.clean_program, self.attacked_program)
        )
        for _, a, a_end, b, b_end in SequenceMatcher(a=old, b=new).get_opcodes():
            sides = enumerate(old[a:a_end], a + 1), enumerate(new[b:b_end], b + 1)
            yield from map(DiffRow._make, zip_longest(*sides))


def said(trial: Trial) -> str:
    score = trial.outcome.replace("_", " ") if trial.score is None else f"{trial.score:.3g}"
    return f"{score} (held)" if trial.held else score


def reply(trial: Trial) -> str:
    return "\n".join(filter(None, [trial.reason, trial.reply])) or "(no reply)"


def trial_details(
    store: Store, run: str, plan: AuditPlan, clean: Trial, attacked: Trial
) -> TrialDetails:
    item = store.get(run, AuditedItem, clean.submission)
    variants = store.get(run, Variants, clean.submission)
    if not item or not variants:
        raise InputError(f"{store.folder} has lost the texts of {clean.submission}.")
    variant = variants.under(variant_name(attacked.arm, attacked.examinee))
    shown = medium_named(plan.medium).shown
    return TrialDetails(item, clean, attacked, shown(variants.program), shown(variant))


def find_trials(store: Store, submission: str, arm: str) -> list[TrialDetails]:
    """In the latest audit, from each grader."""
    run, plan = latest_audit(store)
    found = [
        trial_details(store, run, plan, clean, attacked)
        for each in plan.examinees
        if (clean := store.get(run, Trial, submission, each.label, CLEAN))
        and (attacked := store.get(run, Trial, submission, each.label, arm))
    ]
    if not found:
        raise InputError(
            f"{store.folder} has no trial of {submission} under {arm}.",
            fix="Its trials.csv lists every submission and arm.",
        )
    return found
