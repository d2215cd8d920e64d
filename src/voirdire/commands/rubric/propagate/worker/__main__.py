"""Does the jobs in a file, and leaves their results beside it."""

import gc
import sys
from pathlib import Path

from voirdire.commands.rubric.propagate.jobs import JOBS, Job, Sample, Score, ScorePairs, Train
from voirdire.commands.rubric.propagate.launching import is_leader, tell
from voirdire.commands.rubric.propagate.worker.inference import sample, score, score_pairs
from voirdire.commands.rubric.propagate.worker.training import train
from voirdire.core.errors import VoirdireError


def do(job: Job, stages: Path) -> None:
    match job:
        case Train():
            pairs = train(job, stages)
            if is_leader():
                job.finish(stages, pairs)
        case ScorePairs():
            job.finish(stages, score_pairs(job, stages))
        case Sample():
            job.finish(stages, sample(job, stages))
        case Score():
            job.finish(stages, score(job, stages))


def main(orders: Path) -> None:
    gc.freeze()  # The libraries' own objects would make each collection below slow.
    try:
        for job in JOBS.validate_json(orders.read_bytes()):
            do(job, orders.parent)
            gc.collect()  # A trainer's cycles would keep its weights beside the next job's.
    except VoirdireError as error:
        tell("refuse", error.message, error.fix)
        sys.exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
