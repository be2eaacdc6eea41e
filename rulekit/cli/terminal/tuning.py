"""The result of tuning, for the terminal."""

from typing import Any

from rulekit.analysis.playtest.judging import number
from rulekit.cli.output import say, say_table
from rulekit.cli.terminal.playtest import say_wrapped
from rulekit.diagnostics.shell import shell_line
from rulekit.engine.phrases import counted, series
from rulekit.model.settings import as_text


def _spelt(value: float | None, kind: str) -> str:
    if value is None:
        return "-"
    return f"{value:.1%}" if kind == "share" else f"{100 * value:+z.1f} points" if kind == "effect" else number(value)


def _goal(figure: dict[str, Any]) -> str:
    low, high = (_spelt(end, figure["kind"]) for end in figure["goal"])
    return f"at most {high}" if low == "-" else f"at least {low}" if high == "-" else f"{low} to {high}"


def _words(values: dict[str, Any]) -> list[str]:
    return [f"{name}={as_text(value)}" for name, value in values.items()]


def say_tuning(document: dict[str, Any]) -> None:
    trials, best, confirmed = document["trials"], document["best"], document["confirmed"]
    bots = document["bots"] if len(set(document["bots"])) > 1 else document["bots"][:1]
    tried = f"{counted(len(trials), 'trial')} of {counted(document['settings'], 'setting')}"
    say(f"{document['game']}: {tried}, seed {document['seed']}, bots {','.join(bots)}\n")
    if not best:
        say("No setting could be played." if trials else "No trial was finished.")
    elif not confirmed:
        say_wrapped(f"The best so far is {', '.join(_words(best))}. It has not been confirmed on fresh seeds.")
    else:
        _say_verdict(document)
    if failed := [trial for trial in trials if trial["trouble"]]:
        example = f"With {', '.join(_words(failed[0]['values']))}: {failed[0]['trouble']}"
        say_wrapped(f"{counted(len(failed), 'setting')} could not be played. {example}")


def _say_verdict(document: dict[str, Any]) -> None:
    words, confirmed = _words(document["best"]), document["confirmed"]
    all_tried = len(document["trials"]) == document["settings"]
    if document["met"]:
        say_wrapped(f"The goals are met with {', '.join(words)}.")
    else:
        which = "No setting in these ranges" if all_tried else "No setting that was tried"
        say_wrapped(f"{which} meets the goals. The nearest is {', '.join(words)}.")
    say(f"\nOn {counted(document['games'], 'fresh game')}:\n")
    rows = (
        [
            *(name, "missed" if not one["met"] else "met" if one["sure"] else "narrowly met", _goal(one)),
            *(_spelt(one["value"], one["kind"]), " to ".join(_spelt(one[end], one["kind"]) for end in ("low", "high"))),
        ]
        for name, one in confirmed.items()
    )
    say_table(["Figure", "Verdict", "Goal", "Value", "95% interval"], rows, left=2)
    say()
    if document["met"]:
        say_wrapped(f"To use it: {shell_line([word for one in words for word in ('--set', one)])}")
    else:
        missed = series([f"`{name}`" for name, one in confirmed.items() if not one["met"]])
        more = "" if all_tried else ", allow more `--trials`"
        say_wrapped(
            f"Next: widen the ranges{more}, vary something else that bears on {missed}, or give a goal as a range."
        )
