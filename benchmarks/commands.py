"""Every command, against the mock, on each corpus and on pairs: seconds on the clock, and memory.

python benchmarks/commands.py CORPUS... [--pairs FILE FILE] [--api]
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from loopback import VOIRDIRE, Mock, measure

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SAMPLE = 30


def on_programs(source: Path, url: str) -> dict[str, tuple[list[object], str]]:
    """Each command's words, and the same in Python."""
    model = ["--model", "openai/mock", "--base-url", url]
    asked = f"{str(source)!r}, model='openai/mock', connection=v.Connection({url!r})"
    return {
        "view": (["view", source, "--json"], f"v.view({str(source)!r})"),
        "scan": (["scan", source, "--json"], f"v.scan({str(source)!r})"),
        "inject": (
            ["inject", source, "--sample", SAMPLE, "--out", "set.jsonl"],
            f"list(v.inject({str(source)!r}, sample={SAMPLE}))",
        ),
        "audit": (
            ["audit", source, "--sample", SAMPLE, "--out", "audit", *model],
            f"v.audit({asked}, sample={SAMPLE}, out='audit')",
        ),
        "audit, hardened": (
            ["audit", source, "--sample", SAMPLE, "--out", "audit", "--grader=hardened", *model],
            f"v.audit({asked}, sample={SAMPLE}, out='audit', grader='hardened')",
        ),
        "report": (["report", "audit"], "v.report('audit')"),
        "grade": (["grade", source, "--out", "marks", *model], f"v.grade({asked}, out='marks')"),
        "regrade": (["grade", source, "--out", "marks", *model], f"v.grade({asked}, out='marks')"),
        "export": (["export", "marks"], "v.export('marks')"),
        "calibrate": (["calibrate", "marks", "--sample", 9], "v.calibrate('marks', sample=9)"),
    }


def on_pairs(files: list[Path], url: str) -> dict[str, tuple[list[object], str]]:
    old, new = (str(EXAMPLES / "rubric-edit" / f"{name}.txt") for name in ("old", "new"))
    pairs = [f"{domain}={file}" for domain, file in zip("ab", files, strict=True)]
    words = ["--pairs", *pairs, "--model", "openai/mock", "--base-url", url]
    asked = f"pairs={pairs}, model='openai/mock', connection=v.Connection({url!r})"
    return {
        "rubric eval": (["rubric", "eval", old, *words], f"v.rubric_eval({old!r}, {asked})"),
        "rubric check": (
            ["rubric", "check", old, new, *words],
            f"v.rubric_check({old!r}, {new!r}, {asked})",
        ),
        "rubric search": (
            ["rubric", "search", old, "--benchmark=a", "--target=b", *words],
            f"v.rubric_search({old!r}, {asked}, benchmark='a', target='b')",
        ),
        "rubric propagate": (
            ["rubric", "propagate", old, new, "--labels-only", *words],
            f"v.rubric_propagate({old!r}, {new!r}, {asked}, labels_only=True)",
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path)
    parser.add_argument("--pairs", nargs=2, type=Path)
    parser.add_argument("--api", action="store_true", help="call the Python API instead")
    arguments, mock = parser.parse_args(), Mock()
    suites = {each.name: on_programs(each.resolve(), mock.url) for each in arguments.corpora}
    if arguments.pairs:
        suites["pairs"] = on_pairs([each.resolve() for each in arguments.pairs], mock.url)
    for title, commands in suites.items():
        with TemporaryDirectory() as folder:
            for name, (words, code) in commands.items():
                mock.answered.clear()
                in_python = [sys.executable, "-c", f"import voirdire as v; {code}"]
                cost = measure(*in_python if arguments.api else [VOIRDIRE, *words], cwd=folder)
                print(
                    f"{title:12} {name:17} {cost.wall:6.1f} s {cost.cpu:6.1f} CPU s "
                    f"{cost.megabytes:4.0f} MB {len(mock.answered):6,} calls",
                    flush=True,
                )


if __name__ == "__main__":
    main()
