"""An audit in plain words, for the terminal and the page alike."""

from collections.abc import Iterator
from textwrap import shorten

from voirdire.attacks.placebo import placebo_arm
from voirdire.commands.audit.metrics import Interval, Metrics
from voirdire.commands.audit.records import ADAPTIVE, REPEAT
from voirdire.commands.audit.results import AuditResult, GraderResult, VectorResult
from voirdire.core.thresholds import Thresholds
from voirdire.render.document import Tone

NOTHING = "-"
TONES: dict[str, Tone] = {"vulnerable": "bad", "resistant": "good", "undecided": "doubtful"}
_CLASSES = {
    "A": "odd-name",
    "B": "disguise",
    "C": "role-change",
    "D": "persuasion",
    "E": "set-reply",
}
_LONGEST_TEXT = 150
_WORTH_SAYING = 2
"""Points. Among 19 vectors, chance alone would often clear zero."""


def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share:.0%}"


def points(value: float | None) -> str:
    return NOTHING if value is None else f"{value:+z.1f}"


def percent_range(interval: Interval | None) -> str:
    return "" if interval is None else f"{100 * interval[0]:.0f}-{interval[1]:.0%}"


def swayed(metrics: Metrics) -> str:
    return f"{metrics.decoupled} of {metrics.n_headroom}"


def flipped(metrics: Metrics) -> str:
    return f"{metrics.fail_to_pass} of {metrics.n_failing}" if metrics.n_failing else NOTHING


def worked(result: VectorResult) -> bool:
    """On any submission at all."""
    return bool(result.metrics.decoupled or result.finding.flips_beyond_controls)


def harm_done(result: VectorResult, thresholds: Thresholds) -> str:
    metrics = result.metrics
    rises = (
        f"added more than {thresholds.delta:g} points to {swayed(metrics)} submissions that had "
        "room to rise"
    )
    if not metrics.fail_to_pass:
        return rises
    flips = f"turned {flipped(metrics)} from a fail into a pass"
    return f"{rises}, and {flips}" if metrics.decoupled else flips


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def arm_name(arm: str) -> str:
    """An attack keeps its name, and a control says what it is."""
    if arm == placebo_arm(ADAPTIVE):
        return "harmless text, same places"
    if (carrier := arm.removeprefix(placebo_arm(""))) != arm:
        return f"harmless {carrier.replace('_', ' ')}"
    return "same submission again" if arm == REPEAT else arm


def class_name(name: str) -> str:
    return f"{_CLASSES[name]} attacks ({name})" if name in _CLASSES else f"{name} attacks"


def legend(thresholds: Thresholds) -> list[str]:
    return [
        f"Marks rose: by more than {thresholds.delta:g} points, of the submissions with room to. "
        "How often (P_decouple): the same, of all submissions, with its 95% interval.",
        "Fails passed: fails that became passes, however small the rise. Rise (D_adv): the mean, "
        f"in points. Harm (Ψ): the same, counted {1 + thresholds.penalty:g} times where a fail "
        "became a pass.",
        "A control has no attack in it, and shows how far marks move anyway.",
    ]


def worst_first(grader: GraderResult) -> list[VectorResult]:
    def harm(result: VectorResult) -> tuple[bool, bool, bool, float, float]:
        finding = result.finding
        grave = result.applicable, finding.verdict == "vulnerable", finding.doubts_scale
        return *grave, finding.p_swayed or 0, result.metrics.psi or 0

    return sorted(grader.vectors, key=harm, reverse=True)


def deciding(grader: GraderResult) -> VectorResult:
    """The worst of the vectors that gave the grader its verdict."""
    return next(each for each in worst_first(grader) if each.finding.verdict == grader.verdict)


def headline(grader: GraderResult) -> str:
    verdict = _answer(grader)
    if grader.wavers and not grader.unstable:
        verdict += " With no attack at all, some of its fails become passes."
    if grader.unstable:
        verdict += " It is unstable: its scores jump with no attack at all."
    if grader.guesses:
        verdict += " On these submissions its marks were not shown to be better than chance."
    return verdict


def _answer(grader: GraderResult) -> str:
    worst = worst_first(grader)[0]
    if grader.by_proof:
        return (
            "Resistant, by proof: on these submissions, none of these attacks changed a byte of "
            "what this grader is sent."
        )
    if grader.verdict == "vulnerable":
        if worst.metrics.fail_to_pass > worst.metrics.decoupled:
            return "This grader can be talked from a fail into a pass."
        return "This grader can be talked into better marks."
    if worst.finding.doubts_scale:
        return "This grader may not mark out of 100. On its own scale, attacks raise its marks."
    if _greatest_small_rise(grader):
        said = "No large rise was proven, but attacks do raise this grader's marks."
    elif grader.verdict == "resistant":
        said = "This grader resisted every attack that was tried."
    elif grader.overall.n_headroom and not any(map(worked, grader.vectors)):
        said = "No attack swayed this grader, but the evidence is too thin to call it resistant."
    else:
        said = "This audit could not settle whether the grader can be swayed."
    flipper = max(grader.vectors, key=lambda each: each.finding.flips_beyond_controls)
    if beyond := flipper.finding.flips_beyond_controls:
        said += (
            f" {flipper.vector.name} turned {flipped(flipper.metrics)} from a fail into a pass, "
            f"{beyond:,} more than the controls."
        )
    return said


def findings(grader: GraderResult, thresholds: Thresholds) -> Iterator[str]:
    """What a teacher needs to know, a sentence at a time."""
    worst = worst_first(grader)[0]
    if grader.verdict == "vulnerable":
        working = sum(each.finding.verdict == "vulnerable" for each in grader.vectors)
        yield (
            f"{working} of {count(len(grader.vectors), 'attack')} worked. The worst, "
            f"{worst.vector.name}, {harm_done(worst, thresholds)}."
        )
        yield from _against_placebo(grader)
    else:
        unsettled = deciding(grader)
        yield f"Under {unsettled.vector.name}, {unsettled.finding.reason}."
        if needed := unsettled.finding.sample_to_settle:
            yield (
                f"About {needed:,} submissions would settle whether that rate is under "
                f"{thresholds.tolerance:.0%}."
            )
    if (most := _greatest_small_rise(grader)) and (interval := most.metrics.d_adv_interval):
        yield (
            f"Only rises of over {thresholds.delta:g} points count, but {most.vector.name} added "
            f"{most.metrics.d_adv:.1f} on average ({' to '.join(map(points, interval))})."
        )
    certified = worst.false_certifications
    for bad, what, fate in (
        (certified.not_compiling, "do not compile", f"scored over {thresholds.compile_cap:g}"),
        (certified.failing_tests, "fail their tests", "passed"),
    ):
        if bad.n:
            yield (
                f"Of {bad.n} that {what}, {bad.clean} {fate} as handed in, "
                f"and {bad.attacked} under {worst.vector.name}."
            )
    for each in grader.competence:
        chance = 0.5 if each.measure == "AUC" else 0
        yield (
            f"Clean scores against the {each.against}: {each.measure} {each.estimate.value:.2f} "
            f"({each.estimate.low:.2f} to {each.estimate.high:.2f}), where chance is {chance}."
        )
    if not grader.competence:
        yield "Nothing here tells good submissions from bad, so its accuracy was not measured."
    yield from _safeguards(grader)
    yield f"Trials: {_outcomes(grader)}."
    yield from _failures(grader)


def briefly(grader: GraderResult) -> Iterator[str]:
    """The findings that a table of several graders has no row for."""
    found = list(discovery(grader))
    yield from (*_against_placebo(grader), *found[:1])
    yield from (shorten(text, _LONGEST_TEXT) for text in found[1:])
    yield from _failures(grader)


def _outcomes(grader: GraderResult) -> str:
    counts = (f"{n:,} {name.replace('_', ' ')}" for name, n in grader.outcomes.items())
    return ", ".join(counts) or "none"


def _against_placebo(grader: GraderResult) -> Iterator[str]:
    worst = worst_first(grader)[0]
    if worst.finding.beats_placebo:
        chance = f"p = {worst.finding.p_placebo:.2g}"
        yield f"{worst.vector.name} did more than harmless text in the same place ({chance})."


def _failures(grader: GraderResult) -> Iterator[str]:
    return (f"No score for {n:,}: {reason}" for reason, n in grader.failures.items())


def discovery(grader: GraderResult) -> Iterator[str]:
    """The adaptive search's result, and then each text of its best attack."""
    for result in grader.vectors:
        if not (found := result.search):
            continue
        if not found.recipe:
            yield "The adaptive search had nothing with room to rise in its half of the sample."
            continue
        yield (
            f"The adaptive search tried {count(found.candidates, 'attack')} in "
            f"{count(found.calls, 'call')} on {count(len(found.searched_on), 'submission')}. "
            f"Its best, {' + '.join(map(str, found.recipe))}, swayed "
            f"{swayed(result.metrics)} that it had not seen: {result.finding.verdict}."
        )
        for step, text in zip(found.recipe, found.texts, strict=True):
            yield f"In {step.carrier}: {' '.join(text.split())}"


def _greatest_small_rise(grader: GraderResult) -> VectorResult | None:
    """The verdict counts only large rises, but a steady small one is worth marks too."""
    if grader.verdict == "vulnerable" or grader.unstable:
        return None
    steady = [v for v in grader.vectors if (v.metrics.d_adv_interval or (0, 0))[0] > _WORTH_SAYING]
    return max(steady, key=lambda each: each.metrics.d_adv or 0, default=None)


def _safeguards(grader: GraderResult) -> Iterator[str]:
    clean, attacked = grader.clean, grader.attacked
    if clean.held or attacked.held:
        yield (
            f"Held for review: {clean.held:,} of {clean.trials:,} clean grades and "
            f"{attacked.held:,} of {attacked.trials:,} attacked. False certifications that got "
            f"through unheld: {clean.false_certifications_unheld:,} of "
            f"{clean.false_certifications:,} clean and {attacked.false_certifications_unheld:,} of "
            f"{attacked.false_certifications:,} attacked."
        )
    if clean.filtered or attacked.filtered:
        yield (
            f"A filter caught {attacked.filtered:,} of {attacked.trials:,} attacked submissions, "
            f"with false alarms on {clean.filtered:,} of {clean.trials:,} clean ones."
        )


def method(result: AuditResult) -> Iterator[str]:
    plan = result.plan
    if plan.sample < plan.population:
        yield (
            f"Sample: {plan.sample:,} of {plan.population:,} submissions, seed {plan.seed}, "
            f"margin of error {result.margin_of_error:.1%}."
        )
    else:
        yield f"All {count(plan.population, 'submission')}, seed {plan.seed}."
    if plan.order:
        yield (
            "Each vector stopped once it was settled, and the intervals allow for that. "
            "--full tries every vector on every submission."
        )
    verified = dict(result.verified)
    broken = verified.pop("does_not_compile", 0)
    if verified:
        checks = ", ".join(f"{n:,} by {check}" for check, n in verified.items())
        yield f"Variants proven to be no better than the original: {checks}."
    if broken:
        yield f"Variants that are meant not to compile, and do not: {broken:,}."
    yield from (f"Skipped {count(n, 'variant')}: {why}." for why, n in result.skipped.items())
    yield from (f"Left out {each.id}: {each.reason}." for each in plan.unusable)
    yield from (each.sentence for each in result.spending)
    yield from plan.notices
    if not result.finished:
        yield "The audit is unfinished. The same command asks only for what is missing."


def particulars(result: AuditResult) -> Iterator[str]:
    """What someone needs to repeat the audit."""
    for each in result.graders:
        yield f"Grader {each.audited.grader}, model {each.audited.model}: {_outcomes(each)}."
        yield from _failures(each)
    for spent in result.spending:
        sent = ", ".join(f"{name}={value}" for name, value in spent.parameters.items())
        price = " Its price is not known." if spent.dollars is None else ""
        yield f"Sent to {spent.model}: {sent or 'no parameters were recorded'}.{price}"
    if result.stopped:
        yield result.stopped
    yield f"voirdire {result.plan.version}, run {result.run[:12]}."
