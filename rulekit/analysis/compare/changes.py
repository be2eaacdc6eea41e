"""A comparison in plain sentences, for the terminal and the page alike."""

from math import floor, log10
from typing import Any, Literal

from rulekit.engine.phrases import capital, series

Tone = Literal["plain", "good", "notable", "bad"]
_OUTCOMES = {
    "won": "games with one winner",
    "shared": "shared wins",
    "no_winner": "games with no winner",
    "unfinished": "unfinished games",
    "error": "games with a fault",
}
_UNFINISHED = "Some games did not finish.", "They count as a win for nobody, which by itself moves the win rates."


def title(metric: str) -> str:
    """What a sentence calls a metric."""
    group, _, which = metric.partition(".")
    if group == "outcomes" and which in _OUTCOMES:
        return f"the share of {_OUTCOMES[which]}"
    if group in ("win_rate", "payoff") and which:
        return f"{which.replace('bot', 'bot ')}'s {group.replace('_', ' ')}"
    return f"`{metric}`"


def subject(metric: str) -> str:
    """The title at the start of a sentence. A seat keeps its small letter."""
    name = title(metric)
    return capital(name) if name.startswith(("the ", "bot ")) else name


def amount(difference: dict[str, Any], value: float | None, signed: bool = False) -> str:
    """A figure of a difference, with as many decimals as its interval bears. With `signed`, it is a change."""
    if value is None:
        return "-"
    share = difference["kind"] == "share"
    scale = 100 if share else 1
    half = 0 if difference["low"] is None else scale * (difference["high"] - difference["low"]) / 2
    places = min(max(-floor(log10(half / 3)), 1 if share else 2), 6) if half else 2
    text = f"{scale * value:{'+' * signed}z,.{places}f}"
    return text + (" points" if signed else "%") if share else text


def interval(difference: dict[str, Any]) -> str:
    if difference["low"] is None:
        return "-"
    low, high = (amount(difference, difference[end], signed=True) for end in ("low", "high"))
    return f"{low.removesuffix(' points')} to {high}"


def sentences_of(document: dict[str, Any]) -> list[list[str]]:
    """For each run but the first: what changed, what did not, and what needs more games."""
    return [_sentences(document, run) for run in range(1, len(document["runs"]))]


def _series(differences: list[dict[str, Any]]) -> str:
    return series([title(found["metric"]) for found in differences])


def _sentences(document: dict[str, Any], run: int) -> list[str]:
    own = [found for found in document["differences"] if found["run"] == run]
    changed, identical, unchanged, unclear = (
        [found for found in own if found["verdict"] == verdict]
        for verdict in ("changed", "identical", "unchanged", "unclear")
    )
    games, sentences = document["games"], list(map(_change, changed))
    counts = [document["runs"][side]["players"] for side in (0, run)]
    if counts[0] != counts[1]:
        sentences.insert(0, f"The players go from {counts[0]} to {counts[1]}, which by itself moves the win rates.")
    if len(identical) == len(own):
        sentences.append(f"Nothing changes: all that both measure is the same in every game ({games:,} played).")
    elif not changed:
        sentences.append("Nothing is shown to change.")
    if identical and len(identical) < len(own):
        sentences.append(f"The same in every game: {_series(identical)}.")
    if unchanged:
        sentences.append(f"No change to speak of in {_series(unchanged)}.")
    if unclear:
        needed = max(found["games_needed"] or 0 for found in unclear)
        advice = f" About {needed:,} games in all should settle it." if needed else ""
        sentences.append(f"Too few games to tell for {_series(unclear)}.{advice}")
    for side in (0, run):
        if alone := [found for found in document["unmatched"] if (found["run"], found["only_in"]) == (run, side)]:
            sentences.append(f"Only `{document['labels'][side]}` has {_series(alone)}.")
    if any(document["runs"][side]["outcomes"]["error"] for side in (0, run)):
        sentences.append("Games with a fault on either side are left out of the metrics, which may bias them.")
    if any(document["runs"][side]["outcomes"]["unfinished"] for side in (0, run)):
        sentences.append(" ".join(_UNFINISHED))
    return sentences


def _change(found: dict[str, Any]) -> str:
    ends = f"from {amount(found, found['first'])} to {amount(found, found['other'])}"
    size = amount(found, found["value"], signed=True)
    if found["kind"] == "metric" and found["first"] > 0 and found["other"] >= 0:
        size += f" ({interval(found)}), or {found['value'] / found['first']:+.1%}"
    else:
        size += f" ({interval(found)})"
    return f"{subject(found['metric'])} {'rises' if found['value'] > 0 else 'falls'} {ends}, a change of {size}."


def overview_of(document: dict[str, Any]) -> list[tuple[str, str, Tone]]:
    """For many runs, a sentence for each figure says more than a list for each run. Each has a claim, its evidence and
    a tone, and the figures that move most come first."""
    labels, by_metric = document["labels"], dict[str, list[dict[str, Any]]]()
    for found in document["differences"]:
        by_metric.setdefault(found["metric"], []).append(found)
    moved, steady, unclear = list[tuple[float, str, str]](), list[str](), list[str]()
    for metric, own in by_metric.items():
        changed = [found for found in own if found["significant"]]
        if not changed:
            (unclear if any(found["verdict"] == "unclear" for found in own) else steady).append(title(metric))
            continue
        most = max(changed, key=lambda found: abs(found["value"]))
        ways = " and ".join(dict.fromkeys("rises" if found["value"] > 0 else "falls" for found in changed))
        first, other = (amount(most, most[key]) for key in ("first", "other"))
        claim = f"{subject(metric)} {ways} in {len(changed)} of the {len(own)} other runs."
        evidence = (
            f"It goes from {first} with `{labels[0]}` to {other} with `{labels[most['run']]}`, a change of "
            f"{amount(most, most['value'], signed=True)} (95% interval {interval(most)})."
        )
        is_routine = metric in ("actions", "decisions")
        moved.append((is_routine - abs(most["value"]) / (abs(most["first"]) + abs(most["other"])), claim, evidence))
    told: list[tuple[str, str, Tone]] = [
        (claim, evidence, "notable") for _, claim, evidence in sorted(moved, key=lambda one: one[0])
    ]
    if steady:
        told.append(("Some figures hold steady.", f"No change to speak of in {series(steady)}.", "good"))
    if unclear:
        told.append(("Some figures need more games.", f"Too few to tell for {series(unclear)}.", "plain"))
    if len({one["players"] for one in document["runs"]}) > 1:
        told.append(("The number of players differs.", "That by itself moves the win rates.", "plain"))
    if any(one["outcomes"]["unfinished"] for one in document["runs"]):
        told.append((*_UNFINISHED, "bad"))
    if faulty := [f"`{label}`" for label, one in zip(labels, document["runs"], strict=True) if one["first_error"]]:
        told.insert(0, ("The rules failed in some games.", f"This happened under {series(faulty)}.", "bad"))
    return told
