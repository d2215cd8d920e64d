"""Choosing the winner, on the validation split alone."""

import math
from collections.abc import Sequence

from voirdire.commands.rubric.search.contest import RubricComparison
from voirdire.commands.rubric.search.splits import ByDomain
from voirdire.judges.rubric import JudgeRubric

_ACTIVITY = "Validation"


async def select(
    contest: RubricComparison, survivors: Sequence[JudgeRubric], validation: ByDomain
) -> JudgeRubric | None:
    """The one that moves the target most, of those that lose nothing in any guarded domain.

    The gate outranks the target: nobody is given up while nobody has passed. Trying the gate in
    order of merit gives the answer that gating everyone first would, for fewer calls.
    """
    if not survivors:
        return None
    scorer, goal = contest.scorer, contest.goal
    await scorer.score_seed(_ACTIVITY, contest.seed, validation)
    if contest.settings.first_heat:
        ranked, _ = await contest.race(_ACTIVITY, survivors, validation, keep=1, cap=0)
    else:
        await scorer.score(_ACTIVITY, survivors, {goal.target: validation[goal.target]})
        ranked = sorted(survivors, key=lambda each: -contest.gain(each, validation))
    guarded = {domain: validation[domain] for domain in goal.guarded}
    for rubric in ranked:
        await scorer.score(_ACTIVITY, [rubric], guarded)
        if contest.holding(rubric, guarded) >= 0:
            await scorer.score(_ACTIVITY, [rubric], validation)
            if contest.gain(rubric, validation) > -math.inf:
                return rubric
    return None
