"""`simulate --profile`: the lines of the rules in which random play spends its time."""

from collections import Counter
from typing import Any

from rulekit.backends.native import timing
from rulekit.cli.output import say, say_table
from rulekit.ir.program import Program

# With so many samples, a share is right to about two points.
_SAMPLES = 2_500
_LEAST_SHARE = 0.01
_WIDEST = 60


def measured(program: Program, seed: int) -> list[dict[str, Any]]:
    """The lines, busiest first."""
    lines: Counter[tuple[str, int, str]] = Counter()
    for span, count in timing.samples(program, seed, _SAMPLES).items():
        lines[span.source.name, span.line, span.source.line(span.line).strip()] += count
    return [
        {"file": file, "line": line, "code": code, "share": count / lines.total()}
        for (file, line, code), count in lines.most_common()
    ]


def say_profile(lines: list[dict[str, Any]]) -> None:
    say("\nWhere random play spends its time. A line stands for the loop, choice or function that starts there.\n")
    say_table(
        ["Place", "Code", "Share"],
        (
            [f"{one['file']}:{one['line']}", _shortened(one["code"]), f"{one['share']:.0%}"]
            for one in lines
            if one["share"] >= _LEAST_SHARE
        ),
        left=2,
    )


def _shortened(code: str) -> str:
    return code if len(code) <= _WIDEST else f"{code[: _WIDEST - 3]}..."
