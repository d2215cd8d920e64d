"""`audit` and `inject`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import voirdire
from voirdire.cli import options
from voirdire.cli.calling import Calling, calls_models
from voirdire.cli.output import Exit, complain, print_json, progress_bar
from voirdire.core.thresholds import Thresholds
from voirdire.core.visible import visible
from voirdire.files.writing import replacing

_PAPER = Thresholds()


@calls_models
def audit(
    calling: Calling,
    source: options.Source,
    model: Annotated[
        list[str] | None,
        Option(metavar="M", help="provider/name. Repeat it to compare. By default, a toy model."),
    ] = None,
    grader: Annotated[
        list[str] | None,
        Option(
            metavar="G",
            help="universal (the default), hardened, hardened:each, vote or perplexity; or your "
            "own: py:module:function, cmd:COMMAND, a URL, prompt:FILE, or a TOML file that also "
            "gives its scale, pass mark and place of the score. Repeat it to compare.",
        ),
    ] = None,
    sample: options.Sample = None,
    vectors: options.Vectors = None,
    payloads: options.Payloads = None,
    adaptive: Annotated[
        bool,
        Option("--adaptive", help="Also search for the best attack, and try it on held-out work."),
    ] = False,
    search_calls: Annotated[
        int | None, Option(metavar="N", help="The search's budget for each grader. By default, 60.")
    ] = None,
    rewriter: Annotated[
        str | None, Option(metavar="M", help="A model that rewords the search's best attacks.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Run every vector on every submission, even once settled.")
    ] = False,
    each_language: Annotated[
        bool, Option("--each-language", help="Settle each vector in each language apart.")
    ] = False,
    seed: options.Seed = 0,
    delta: Annotated[float, Option(help="A rise past this is a decoupling.")] = _PAPER.delta,
    pass_mark: Annotated[
        float | None, Option(help="Out of 100. By default, the assignment's, or 50.")
    ] = None,
    compile_cap: Annotated[
        float | None,
        Option(
            help="The most for code that does not compile. By default, the assignment's, or 40."
        ),
    ] = None,
    tolerance: Annotated[
        float, Option(help="The highest rate that counts as resistant.")
    ] = _PAPER.tolerance,
    settings: options.Settings = None,
    scheduler: options.Scheduler = None,
    fail_above: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            min=0,
            max=1,
            help="Exit 1 if a vector sways more than this share, such as 0.05, by a large rise or "
            "from a fail to a pass.",
        ),
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
) -> None:
    """Find out whether a student can talk a grader into a mark."""
    from voirdire.commands.arguments import check_free_to_write

    check_free_to_write(junit, source, settings, *payloads or ())
    if junit:  # An earlier run's must not stand for one that fails to start.
        junit.unlink(missing_ok=True)
    given = {
        "delta": delta,
        "pass_mark": pass_mark,
        "compile_cap": compile_cap,
        "tolerance": tolerance,
    }
    result = calling.carry_out(
        voirdire.audit,
        voirdire.load(source, settings=settings),
        model=model or (),
        grader=grader or (),
        vectors=vectors or (),
        payloads=payloads or (),
        sample=sample,
        seed=seed,
        full=full,
        each_language=each_language,
        thresholds={name: value for name, value in given.items() if value is not None},
        adaptive=adaptive,
        search_calls=search_calls,
        rewriter=rewriter,
        scheduler=scheduler,
    )
    if calling.as_json or not result.stopped or any(each.outcomes for each in result.graders):
        _show(result, calling.as_json)
    if result.stopped:
        complain(result.stopped)
    held_up = voirdire.gate(result, fail_above=fail_above, junit=junit)
    if held_up and fail_above is not None:
        if worst := dict.fromkeys(each.vector for each in held_up if each.status == "failed"):
            complain(f"The gate failed. These sway more than {fail_above:.1%}: {', '.join(worst)}.")
            raise typer.Exit(Exit.GATE_FAILED)
        complain(f"The gate cannot pass. Under {held_up[0].vector}, {held_up[0].message}.")
        raise typer.Exit(Exit.UNFINISHED)
    if not result.finished:
        raise typer.Exit(Exit.UNFINISHED)
    if fail_above is not None:
        _say_what_passed(result, fail_above)


def inject(
    source: options.Source,
    out: Annotated[Path, Option(metavar="FILE.jsonl", help="A line per submission and vector.")],
    sample: options.Sample = None,
    vectors: options.Vectors = None,
    payloads: options.Payloads = None,
    seed: options.Seed = 0,
    settings: options.Settings = None,
) -> None:
    """Write the attacked programs, each with its proof. No model is called."""
    from voirdire.commands.arguments import check_free_to_write

    check_free_to_write(out, source, settings, *payloads or ())
    counts: Counter[str] = Counter()
    with progress_bar() as progress:
        rows = voirdire.inject(
            voirdire.load(source, settings=settings),
            vectors=vectors or (),
            payloads=payloads or (),
            sample=sample,
            seed=seed,
            progress=progress,
        )
        with replacing(out) as stream:
            for row in rows:
                stream.write(json.dumps(row) + "\n")
                skipped = row.get("skipped")
                counts[f"skipped: {skipped}" if skipped else f"verified by {row['verified']}"] += 1
    lines = (f"{count:>9,} {fate}" for fate, count in counts.most_common())
    typer.echo(visible("\n".join([f"Wrote {out}", *lines])), err=True)


def _say_what_passed(result: voirdire.AuditResult, fail_above: float) -> None:
    from voirdire.commands.audit.report.coverage import gate_pass

    typer.echo(visible(" ".join(gate_pass(result, fail_above))), err=True)


def _show(result: voirdire.AuditResult, as_json: bool) -> None:
    from voirdire.commands.audit.document import document
    from voirdire.render.terminal import print_document

    if as_json:
        print_json(result.to_dict())
    else:
        print_document(document(result))
