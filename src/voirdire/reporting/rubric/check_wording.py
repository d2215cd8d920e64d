"""A rubric check in sentences and tables."""

from collections.abc import Iterator, Sequence

from voirdire.drift.check.evidence import alpha_for, fewest_to_settle
from voirdire.drift.check.history import Checked
from voirdire.drift.check.records import Cause
from voirdire.drift.check.results import CheckResult, DomainResult
from voirdire.reporting.figures import Figures

LEGEND = "Noise is the old rubric asked again. Losses are points of agreement."


def points(share: float) -> str:
    return f"{100 * share:g} points"


def headline(result: CheckResult) -> str:
    named = ", ".join(each.domain for each in result.domains if each.verdict == result.verdict)
    tolerance = points(result.session.settings.tolerance)
    if result.session.identical:
        return "Safe: the two rubrics are the same."
    if result.verdict == "drift":
        return f"Drift: the new rubric agrees with the labels less than the old one on {named}."
    if result.verdict == "undecided":
        return f"Undecided: a loss of {tolerance} is not ruled out on {named}."
    if result.cautions:
        return f"Safe, but the judge is poor: the edit costs it under {tolerance} on every domain."
    return f"Safe: the edit costs under {tolerance} of agreement on every domain."


def findings(result: CheckResult) -> Iterator[str]:
    if pooled := [each.domain for each in result.domains if each.pooled]:
        yield f"Too small to settle alone, and so pooled: {', '.join(pooled)}."
    yield from _condition(result)
    for domain in result.domains:
        yield from (f"{domain.domain}: {each}" for each in _about(result, domain))
    yield from map(_cause, result.ending.causes)


def next_steps(result: CheckResult) -> Iterator[str]:
    if result.ending.stopped:
        yield result.ending.stopped
    if result.sheet:
        yield (
            f"Changed pairs that need a label: {len(result.awaiting):,}. Write A, B or tie in the "
            f"last column of {result.sheet}, and run the same command again."
        )
    if result.ending.stopped:
        return
    undecided = [each for each in result.domains if each.verdict == "undecided"]
    tolerance = result.session.settings.tolerance
    silent = [d.domain for d in undecided if d.evidence.unanswered > tolerance * d.evidence.judged]
    if silent:
        yield (
            f"Too many pairs got no verdict on {', '.join(silent)}, and more pairs would not help. "
            "`voirdire rubric eval` with each rubric shows under which the judge fails, and why."
        )
    short = [d.domain for d in undecided if not (d.evidence.unlabelled or d.domain in silent)]
    if short:
        fewest = fewest_to_settle(tolerance, alpha_for(len(result.domains)))
        yield (
            f"More answered pairs are needed for {', '.join(short)}. A domain takes {fewest:,} "
            "if no verdict changes, and more if some do."
        )


def domains(result: CheckResult) -> Figures:
    headings = "Domain", ">Judged", ">Changed", ">Noise", ">Labels", ">Loss", ">At most", "Verdict"
    return Figures(headings, [_row(result, domain) for domain in result.domains])


def history(entries: Sequence[Checked]) -> Figures:
    rows = [
        (each.when, f"{each.old} {each.old_hash}", f"{each.new} {each.new_hash}", each.verdict)
        for each in entries
    ]
    return Figures(("Checked", "Old", "New", "Verdict"), rows)


def _row(result: CheckResult, domain: DomainResult) -> tuple[str, ...]:
    evidence, noise = domain.evidence, domain.noise
    return (
        domain.domain,
        f"{evidence.judged:,}/{domain.pairs:,}",
        f"{evidence.changed:,} ({domain.changed:.0%})",
        f"{noise.changed / noise.asked:.0%}" if noise else "-",
        f"{len(evidence.losses):,}",
        "-" if evidence.loss is None else f"{100 * evidence.loss:.1f}",
        f"{100 * result.loss_at_most(domain):.1f}",
        domain.verdict,
    )


def _about(result: CheckResult, domain: DomainResult) -> Iterator[str]:
    if unanswered := domain.evidence.unanswered:
        yield f"{unanswered:,} pairs got no verdict. Each counts against the edit being safe."
    noise = domain.noise
    if noise and noise.changed and not noise.exceeded:
        yield "the edit changed no more verdicts than the judge's own noise could."
    for each in result.directions[domain.domain]:
        yield f"{each.moved:,} of {each.of:,} changes in {each.feature} go towards {each.towards}."


def _condition(result: CheckResult) -> Iterator[str]:
    if not (condition := result.condition):
        return
    settings = result.session.settings
    held = {True: "held", False: "did not hold", None: "needs labels to show that it held"}
    down = ", ".join(condition.targets_down) or "no target, by the labels so far,"
    yield (
        f"The paper's condition for preference drift is {'met' if condition.met else 'not met'}: "
        f"{settings.benchmark} {held[condition.benchmark_held]} within {points(settings.epsilon)}, "
        f"and {down} fell by more than {points(settings.tau)}."
    )


def _cause(cause: Cause) -> str:
    if cause.removed and cause.added:
        edit = f'Changing "{cause.removed}" to "{cause.added}"'
    else:
        edit = f'Adding "{cause.added}"' if cause.added else f'Removing "{cause.removed}"'
    return f"{edit} accounts for {cause.explains} of {cause.of} sampled changes, by {cause.by}."
