"""The page for `compare` and `sweep`."""

from dataclasses import dataclass

from rulekit.analysis.compare import changes
from rulekit.analysis.results import assumptions_of
from rulekit.analysis.simulate.simulation import Run
from rulekit.engine.access import rules_of
from rulekit.engine.phrases import capital, series, spaced
from rulekit.report import charts, rates
from rulekit.report.charts import Chart, Estimate
from rulekit.report.findings import Finding, length_metric
from rulekit.report.rates import Document, Rate
from rulekit.report.settings import changes_between
from rulekit.report.simulation import Report
from rulekit.report.templating import render

# A longer sweep is sampled at values that are evenly spread, its first and last included.
_MOST_SAMPLED, _MOST_METRICS = 4, 8
_VERDICTS = {
    "changed": "changed",
    "unclear": "needs more games",
    "unchanged": "about the same",
    "identical": "the same",
}


@dataclass
class Change:
    """One later run against the first."""

    label: str
    sentences: list[str]
    tone: str
    # The metric, its two values, the difference, its interval and the verdict.
    rows: list[tuple[str, ...]]


def comparison_page(runs: list[Run], labels: list[str], document: Document, command: str) -> str:
    """`document` is what `--json` prints for these runs, and `command` makes the page again."""
    count = min(len(runs), _MOST_SAMPLED)
    sampled = [round(place * (len(runs) - 1) / max(count - 1, 1)) for place in range(count)]
    reports = [(labels[run], Report(runs[run], 1 / count)) for run in sampled]
    documents, over = document["runs"], document["over"]
    length = length_metric(documents[0])
    lengths = [(label, values) for label, report in reports if (values := report.patterns.metrics[length])]
    turns = [(label, report.patterns.turns) for label, report in reports if any(report.patterns.turns)]
    seats, bots = ([of(one) for one in documents] for of in (rates.of_seats, rates.of_bots))
    return render(
        "comparison.html",
        name=documents[0]["game"],
        document=document,
        labels=labels,
        changes=[_change(document, labels, run, told) for run, told in enumerate(changes.sentences_of(document), 1)],
        overview=[Finding(*told) for told in changes.overview_of(document)]
        if len(runs) > (2 if over else _MOST_SAMPLED)
        else None,
        changed=[text for text in reports[0][1].changed if not text.startswith(f"{over}=")],
        variants=[]
        if over
        else [_variant(runs[0], run, label) for run, label in zip(runs[1:], labels[1:], strict=True)],
        seats=list(zip(labels, seats, strict=True)),
        seat_names=[rate.name for rate in max(seats, key=len)],
        seat_chart=_standings("Win rate by seat", labels, seats, over),
        bot_chart=_standings("Win rate by bot", labels, bots, over) if any(bots) else None,
        meanings=list(dict.fromkeys(map(rates.meaning, documents))),
        means=[(spaced(name), _means(name, labels, documents, over)) for name in _telling(document)],
        length=length,
        length_chart=charts.spread(length, lengths) if lengths else None,
        choice_chart=charts.choices(turns) if turns else None,
        reports=reports,
        assumptions=assumptions_of([rules_of(run.game).model for run in runs]),
        command=command,
    )


def _variant(first: Run, run: Run, label: str) -> tuple[str, str, str]:
    """Its label, what it says of itself, and what it changes."""
    base, rules = rules_of(first.game), rules_of(run.game)
    own = [
        text
        for text, other in ((rules.model.name, base.model.name), (rules.model.description, base.model.description))
        if text and text != other
    ]
    found = changes_between(base, rules)
    return label, ": ".join(own), f"{capital(series(found))}." if found else "Its rules are the same."


def _change(document: Document, labels: list[str], run: int, sentences: list[str]) -> Change:
    own = [found for found in document["differences"] if found["run"] == run]
    rows: list[tuple[str, ...]] = [
        (
            spaced(changes.title(found["metric"]).strip("`").removeprefix("the ")),
            *(changes.amount(found, found[key], signed=key == "value") for key in ("first", "other", "value")),
            changes.interval(found),
            _VERDICTS[found["verdict"]],
        )
        for found in sorted(own, key=lambda found: list(_VERDICTS).index(found["verdict"]))
    ]
    faulty = document["runs"][run]["outcomes"]["error"]
    tone = "bad" if faulty else "notable" if any(found["significant"] for found in own) else "plain"
    return Change(labels[run], sentences, tone, rows)


def _telling(document: Document) -> list[str]:
    """The metrics whose mean is not the same in all runs: first those that are shown to change."""
    changed = {found["metric"] for found in document["differences"] if found["significant"]}
    means: dict[str, set[float]] = {}
    for one in document["runs"]:
        for name, summary in one["metrics"].items():
            if summary["mean"] is not None:
                means.setdefault(name, set()).add(summary["mean"])
    varied = [name for name, values in means.items() if len(values) > 1]
    return sorted(varied, key=lambda name: name not in changed)[:_MOST_METRICS]


def _means(name: str, labels: list[str], documents: list[Document], over: str | None) -> Chart:
    summaries = [one["metrics"].get(name, {}) for one in documents]
    estimates = [(one["mean"], one["low"], one["high"]) if one.get("mean") is not None else None for one in summaries]
    if not over:
        return charts.means(name, labels, estimates)
    return charts.across(f"The mean of {name}", labels, [(name, estimates)], False, over)


def _standings(title: str, labels: list[str], by_run: list[list[Rate]], over: str | None) -> Chart:
    lines: dict[str, list[Estimate | None]] = {}
    for run, found in enumerate(by_run):
        for rate in found:
            lines.setdefault(rate.name, [None] * len(labels))[run] = rate.value, rate.low, rate.high
    return charts.across(title, labels, list(lines.items()), True, over)
