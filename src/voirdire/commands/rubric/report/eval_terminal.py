"""A rubric's evaluation in the terminal."""

from rich.console import Console

from voirdire.commands.rubric.eval.results import Evaluation
from voirdire.commands.rubric.report.eval_wording import domains, findings, notes
from voirdire.commands.rubric.report.tables import as_table
from voirdire.render.terminal import bullets, plain


def print_evaluation(console: Console, result: Evaluation) -> None:
    for score in (*result.members, result.judge):
        console.print(plain(score.name, "bold"))
        console.print(as_table(domains(score)), plain(" ".join(findings(score))), "")
    console.print(bullets(notes(result)))
