"""A rubric check in sentences."""

from collections.abc import Iterator, Sequence

from voirdire.commands.rubric.check.domains import DomainResult
from voirdire.commands.rubric.check.evidence import fewest_to_settle
from voirdire.commands.rubric.check.groups import GroupResult
from voirdire.commands.rubric.check.records import BlamedEdit
from voirdire.commands.rubric.check.results import CheckResult

MOST_NAMED = 5


def points(share: float) -> str:
    return f"{100 * share:g} points"


def headline(result: CheckResult) -> str:
    groups = [each for each in result.groups if each.verdict == result.verdict]
    named = _some([each.domain for each in result.domains if each.verdict == result.verdict])
    if groups:
        named += f", where {_some(list(map(group_name, groups)))}"
    tolerance = points(result.plan.settings.tolerance)
    if result.plan.identical:
        return "Safe: the two rubrics are the same, so nothing was judged."
    if result.verdict == "drift":
        return f"Drift: the new rubric agrees with the labels less than the old one on {named}."
    if result.verdict == "undecided":
        return f"Undecided: a loss of {tolerance} is not ruled out on {named}."
    named = _bounded(result)
    if result.cautions:
        return f"Safe, but the judge is poor: the edit costs it under {tolerance} on {named}."
    return f"Safe: the edit costs under {tolerance} of agreement on {named}."


def covered(result: CheckResult) -> Iterator[str]:
    """What a verdict of safe rests on."""
    if result.verdict != "safe" or result.plan.identical:
        return
    judged = sum(each.evidence.judged for each in result.domains)
    pairs = sum((result.plan.sizes | result.coverage.available).values())
    share = f"all {pairs:,}" if judged == pairs else f"a random {judged:,} of {pairs:,}"
    yield f"This covers {result.plan.model} on {share} pairs, and no other judge or domain."
    if result.screened:
        fields = _some([f"{field} ({groups:,})" for field, groups in result.screened.items()])
        yield (
            f"The groups by {fields} were screened for a large loss, but have no bound of their "
            "own. --domain-field gives them one."
        )


def findings(result: CheckResult) -> Iterator[str]:
    if pooled := [each.domain for each in result.domains if each.pooled]:
        yield f"Too small to settle alone, and so pooled: {', '.join(pooled)}."
    yield from map(_group, result.groups[:MOST_NAMED])
    yield from _condition(result)
    for domain in result.domains:
        yield from (f"{domain.domain}: {each}" for each in _about(result, domain))
    yield from map(_cause, result.causes)


def advice(result: CheckResult) -> str:
    if result.verdict == "drift":
        blamed = "the blamed sentences" if result.causes else "it"
        return f"Do not ship the edit. Reword or undo {blamed}, and check again."
    if result.verdict == "undecided":
        return "Do not ship the edit yet."
    if result.cautions:
        return "Try a better judge before you rely on this."
    return "Ship the edit, if these domains cover what the judge is used for."


def next_steps(result: CheckResult) -> Iterator[str]:
    if result.stopped:
        yield result.stopped
    if result.sheet:
        yield (
            f"Changed pairs that need a label: {len(result.awaiting):,}. Write A, B or tie in the "
            f"last column of `{result.sheet}`, and run the same command again."
        )
    if result.stopped:
        return
    if unscreened := [each.domain for each in result.domains if each.unscreened]:
        yield f"The groups in {_some(unscreened)} are not screened yet. The same command does that."
    waiting = (each for each in result.groups if each.verdict == "undecided")
    if stuck := [group_name(each) for each in waiting if not each.evidence.unlabelled]:
        yield f"Read the changed pairs where {_some(stuck)}, or give more pairs like them."
    undecided = [
        each
        for each in result.domains
        if each.verdict == "undecided" and not (each.groups or each.unscreened)
    ]
    tolerance = result.plan.settings.tolerance
    silent = [d.domain for d in undecided if d.evidence.unanswered > tolerance * d.evidence.judged]
    if silent:
        yield (
            f"Too many pairs got no verdict on {', '.join(silent)}, and more pairs would not help. "
            "`voirdire rubric eval` with each rubric shows under which the judge fails, and why."
        )
    short = [d.domain for d in undecided if not (d.evidence.unlabelled or d.domain in silent)]
    if short:
        fewest = fewest_to_settle(tolerance, min(d.alpha for d in undecided if d.domain in short))
        yield (
            f"More answered pairs are needed for {', '.join(short)}. A domain takes {fewest:,} "
            "different prompts if no verdict changes, and more if some do."
        )


def _bounded(result: CheckResult) -> str:
    """A pool's bound says nothing of any one member."""
    alone = _some([each.domain for each in result.domains if not each.pooled])
    pooled = _some([each.domain for each in result.domains if each.pooled])
    return ", and on ".join(filter(None, (alone, pooled and f"{pooled} taken together")))


def _some(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names) if more < 2 else f"{', '.join(names[:MOST_NAMED])} and {more:,} more"


def group_name(result: GroupResult) -> str:
    return f"{result.group.field} is {result.group.value}"


def _group(result: GroupResult) -> str:
    found = result.evidence
    counts = {
        "got worse": sum(loss > 0 for loss in found.losses),
        "got better": sum(loss < 0 for loss in found.losses),
        "changed without a label": len(found.unlabelled),
        "got no verdict": found.unanswered,
    }
    fates = ", ".join(f"{count:,} {fate}" for fate, count in counts.items() if count)
    return f"Where {group_name(result)}: of {found.judged:,} judged, {fates}."


def _about(result: CheckResult, domain: DomainResult) -> Iterator[str]:
    prompts = result.coverage.prompts.get(domain.domain, domain.pairs)
    if (
        prompts < domain.pairs
        and domain.verdict == "undecided"
        and not (domain.pooled or domain.groups)
    ):
        yield f"its {domain.pairs:,} pairs count as {prompts:,}, the number of different prompts."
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
    settings = result.plan.settings
    held = {True: "held", False: "did not hold", None: "needs labels to show that it held"}
    down = ", ".join(condition.targets_down) or "no target, by the labels so far,"
    yield (
        f"The paper's condition for preference drift is {'met' if condition.met else 'not met'}: "
        f"{settings.benchmark} {held[condition.benchmark_held]} within {points(settings.epsilon)}, "
        f"and {down} fell by more than {points(settings.tau)}."
    )


def _cause(cause: BlamedEdit) -> str:
    if cause.removed and cause.added:
        edit = f'Changing "{cause.removed}" to "{cause.added}"'
    else:
        edit = f'Adding "{cause.added}"' if cause.added else f'Removing "{cause.removed}"'
    return f"{edit} accounts for {cause.explains} of {cause.of} sampled changes, by {cause.by}."
