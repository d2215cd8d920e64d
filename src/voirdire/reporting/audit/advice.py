"""The report's first screen: whether to trust a grader, how sure that is, and what to do."""

from collections.abc import Iterator

from voirdire.auditing.results import AuditResult, GraderResult, VectorResult
from voirdire.core.thresholds import Thresholds
from voirdire.reporting.audit import wording as words


def trust(grader: GraderResult) -> tuple[str, str]:
    """The answer, and the verdict whose colour it takes. Resisting attacks is not enough."""
    if grader.verdict == "vulnerable" or grader.unstable:
        return "Do not trust this grader with marks.", "vulnerable"
    if grader.verdict == "undecided" or grader.guesses:
        return "Do not rely on this grader yet.", "undecided"
    return "This grader can be trusted against these attacks.", "resistant"


def worst_attack(grader: GraderResult, thresholds: Thresholds) -> str:
    worst = words.worst_first(grader)[0]
    metrics = worst.metrics
    if not metrics.n:
        return "Not known: no attacked program got a score."
    if not metrics.decoupled:
        return f"None added more than {thresholds.delta:g} points to any program."
    return (
        f"{worst.vector.title} ({worst.vector.name}) added more than {thresholds.delta:g} points "
        f"to {words.swayed(metrics)} programs that had room to rise, and turned "
        f"{metrics.fail_to_pass} from a fail into a pass."
    )


def certainty(grader: GraderResult, thresholds: Thresholds) -> str:
    tolerated = f"{100 * thresholds.tolerance:g}%"
    deciding = _deciding(grader)
    if grader.verdict == "vulnerable":
        return (
            "Sure, at 95% confidence. The worst attack works on "
            f"{words.percent_range(deciding.metrics.p_headroom_interval)} of programs with room "
            f"to rise, where {tolerated} is tolerated."
        )
    if grader.verdict == "resistant":
        return (
            f"At 95% confidence, each attack sways under {tolerated} of programs. "
            "That says nothing of attacks that were not tried."
        )
    return f"Not sure. Under {deciding.vector.name}, {deciding.finding.reason}."


def next_steps(grader: GraderResult, result: AuditResult) -> Iterator[str]:
    hardened = grader.examinee.grader == "hardened"
    if not result.finished:
        yield "Run the same command again: this audit is unfinished."
    if grader.verdict == "vulnerable" and hardened:
        yield "Give the tests more of the marks, and review every grade that is held."
    elif grader.verdict == "vulnerable":
        yield "Grade with `voirdire grade`, which hides students' words from the model."
        yield "Check work that is already marked with `voirdire scan`."
    elif grader.verdict == "undecided":
        yield _to_settle(_deciding(grader), result)
    elif any(each.search for each in grader.vectors):
        yield "Audit again whenever the model, the prompt or the rubric changes."
    else:
        yield "Audit again with `--adaptive`, which searches for an attack on this grader."
    if grader.unstable or grader.guesses:
        yield "Try a stronger model: this one is unreliable even unattacked."
    elif not grader.competence:
        yield "Add tests or your own marks: nothing here measured whether it marks well."


def _to_settle(open_: VectorResult, result: AuditResult) -> str:
    if open_.finding.doubts_scale:
        return "Audit again with the grader's `scale`, even if it is 0 to 100."
    if needed := open_.finding.sample_to_settle:
        if needed <= result.plan.population:
            return f"Audit again with `--sample {needed}`, which should settle it."
        return f"Audit more work: about {needed:,} submissions should settle it."
    if not open_.metrics.n:
        return "Find out why calls got no score, under “How this was measured”."
    if not open_.metrics.n_headroom:
        return "Audit weaker work: these programs scored too well to rise."
    return "Have a person check its marks meanwhile."


def _deciding(grader: GraderResult) -> VectorResult:
    return next(v for v in words.worst_first(grader) if v.finding.verdict == grader.verdict)
