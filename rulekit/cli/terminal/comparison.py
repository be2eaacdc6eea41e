"""A comparison or a sweep, for the terminal."""

from typing import Any

from rulekit.analysis.compare.changes import amount, interval, overview_of, sentences_of
from rulekit.analysis.simulate.caveats import what_play_shows
from rulekit.analysis.statistics import share
from rulekit.cli.output import say, say_table
from rulekit.cli.terminal.statistics import number
from rulekit.engine.phrases import counted

_COLUMNS = 4


def say_comparison(document: dict[str, Any]) -> None:
    labels, first, games = document["labels"], document["runs"][0], document["games"]
    bots = first["bots"] if len(set(first["bots"])) > 1 else first["bots"][:1]
    say(f"{first['game']}: {counted(games, 'game')} each, seed {document['seed']}, bots {','.join(bots)}")
    if document["over"] and len(labels) > 2:
        say()
        for claim, evidence, _ in overview_of(document):
            say(f"  - {claim} {evidence}")
        _say_sweep(document)
    else:
        _say_each(document)
    say(f"\n{what_play_shows(max(document['runs'], key=lambda run: run['metrics']['decisions']['max'] or 0))}")


def _say_each(document: dict[str, Any]) -> None:
    labels = document["labels"]
    for run, sentences in enumerate(sentences_of(document), 1):
        say(f"\n{labels[run]}, against {labels[0]}:")
        for sentence in sentences:
            say(f"  - {sentence}")
        say()
        rows = (
            [
                *(found["metric"], found["verdict"], amount(found, found["first"]), amount(found, found["other"])),
                *(amount(found, found["value"], signed=True), interval(found)),
            ]
            for found in document["differences"]
            if found["run"] == run
        )
        say_table(["Metric", "Verdict", labels[0], labels[run], "Difference", "Its 95% interval"], rows, left=2)


def _say_sweep(document: dict[str, Any]) -> None:
    """One row a value, in as many tables as the metrics need."""
    cells: dict[str, dict[int, str]] = {}
    for place, run in enumerate(document["runs"]):
        for name, text in _figures(run).items():
            cells.setdefault(name, {})[place] = text
    for found in document["differences"]:
        if found["significant"]:
            column = cells[found["metric"]]
            column[found["run"]] = f"*{column[found['run']]}"
    shown = {found["metric"] for found in (*document["differences"], *document["unmatched"])}
    shown -= {name for name in shown if name.startswith("win_rate.") and all(run["team"] for run in document["runs"])}
    names = sorted((name for name in cells if name in shown), key=lambda name: not name.startswith("win_rate."))
    values = [label.partition("=")[2] for label in document["labels"]]
    for start in range(0, len(names), _COLUMNS):
        part = names[start : start + _COLUMNS]
        say()
        rows = ([value, *(cells[name].get(run, "-") for name in part)] for run, value in enumerate(values))
        say_table([document["over"], *part], rows)
    say(f"\n* changed, against {document['labels'][0]}. In brackets, the 95% interval of each figure.")


def _rate(found: dict[str, float]) -> str:
    return f"{found['value']:.1%} ({100 * found['low']:.1f} to {100 * found['high']:.1f})"


def _mean(found: dict[str, Any]) -> str:
    half = found["low"] is not None and found["high"] - found["mean"]
    return number(found["mean"]) + (f" ({number(found['low'])} to {number(found['high'])})" if half else "")


def _figures(run: dict[str, Any]) -> dict[str, str]:
    found = {}
    for prefix, standings in (("p", run["seats"]), ("bot", run.get("by_bot", ()))):
        for place, standing in enumerate(standings, 1):
            found[f"win_rate.{prefix}{place}"] = _rate(standing["win_rate"])
            if "payoff" in standing:
                found[f"payoff.{prefix}{place}"] = _mean(standing["payoff"])
    found |= {f"outcomes.{name}": _rate(share(count, run["games"])) for name, count in run["outcomes"].items()}
    return found | {name: _mean(summary) for name, summary in run["metrics"].items()}
