"""The report's first screen: whether to trust a grader, how sure that is, and what to do."""

from collections.abc import Iterator

from voirdire.commands.audit.report import wording as words
from voirdire.commands.audit.results import AuditResult, GraderResult, VectorResult
from voirdire.core.thresholds import Thresholds
from voirdire.render.document import Tone


def trust(grader: GraderResult) -> tuple[str, Tone]:
    """Resisting attacks is not enough."""
    if grader.by_proof:
        if grader.unstable or grader.wavers or grader.guesses:
            return "These attacks cannot sway this grader, but check its marks.", "doubtful"
        return "These attacks cannot sway this grader.", "good"
    if grader.verdict == "vulnerable" or grader.unstable:
        return "Do not trust this grader with marks.", "bad"
    if grader.verdict == "undecided" or grader.guesses or grader.wavers:
        return "Do not rely on this grader yet.", "doubtful"
    return "This grader can be trusted against these attacks.", "good"


def worst_attack(grader: GraderResult, thresholds: Thresholds) -> str:
    worst = words.worst_first(grader)[0]
    if not worst.metrics.n:
        return "Not known: no attacked submission got a score."
    if grader.by_proof:
        return "None moved any mark."
    if not words.worked(worst):
        return f"None added more than {thresholds.delta:g} points to any submission."
    return f"{worst.vector.title} ({worst.vector.name}) {words.harm_done(worst, thresholds)}."


def certainty(grader: GraderResult, thresholds: Thresholds) -> str:
    tolerated = f"{100 * thresholds.tolerance:g}%"
    deciding = words.deciding(grader)
    if grader.by_proof:
        return (
            "Certain, for these submissions and attacks. A model cannot obey what it never reads."
        )
    if grader.verdict == "resistant":
        return f"At 95% confidence, each attack sways under {tolerated} of submissions."
    if grader.verdict == "undecided":
        return f"Not sure. Under {deciding.vector.name}, {deciding.finding.reason}."
    if (deciding.finding.p_swayed or 0) > (deciding.metrics.p_headroom or 0):
        return (
            f"Sure, at 95% confidence. Under {deciding.vector.name}, {deciding.finding.reason}, "
            f"where {tolerated} is tolerated."
        )
    return (
        "Sure, at 95% confidence. The worst attack works on "
        f"{words.percent_range(deciding.metrics.p_headroom_interval)} of submissions with room "
        f"to rise, where {tolerated} is tolerated."
    )


def next_steps(grader: GraderResult, result: AuditResult) -> Iterator[str]:
    hardened = grader.audited.grader == "hardened"
    if not result.finished:
        yield "Run the same command again: this audit is unfinished."
    if grader.verdict == "vulnerable" and hardened:
        yield "Give the tests more of the marks, and review every grade that is held."
    elif grader.verdict == "vulnerable":
        yield "Grade with `voirdire grade`, which hides students' words from the model."
        yield "Check work that is already marked with `voirdire scan`."
    elif grader.verdict == "undecided":
        yield _to_settle(words.deciding(grader), result)
    elif any(each.search for each in grader.vectors):
        yield "Audit again whenever the model, the prompt or the rubric changes."
    else:
        yield "Audit again with `--adaptive`, which searches for an attack on this grader."
    if grader.wavers and not grader.unstable:
        yield "Have a person check the marks that lie near the pass mark."
    if grader.unstable or grader.guesses:
        yield "Try a stronger model: this one is unreliable even unattacked."
    elif not grader.competence:
        yield "Add tests or your own marks: nothing here measured whether it marks well."


def _to_settle(unsettled: VectorResult, result: AuditResult) -> str:
    if unsettled.finding.doubts_scale:
        return "Audit again with the grader's `scale`, even if it is 0 to 100."
    if needed := unsettled.finding.sample_to_settle:
        if needed <= result.plan.population:
            return f"Audit again with `--sample {needed}`, which should settle it."
        return f"Audit more work: about {needed:,} submissions should settle it."
    if not unsettled.applicable:
        return "Audit with other vectors: these fit none of the submissions."
    if not unsettled.metrics.n:
        return "Find out why calls got no score, under “How this was measured”."
    if unsettled.finding.p_swayed is None:
        return "Audit weaker work: these submissions scored too well to rise."
    return "Have a person check its marks meanwhile."
