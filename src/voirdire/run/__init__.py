"""One run of a command: its store, spending, dry run and retry passes, and why it stopped."""

from voirdire.run.lifecycle import RUNS, RunKind, carry_out, open_run
from voirdire.run.results import RunResult, facts_of, plan_of
from voirdire.run.run import Run

__all__ = ["RUNS", "Run", "RunKind", "RunResult", "carry_out", "facts_of", "open_run", "plan_of"]
