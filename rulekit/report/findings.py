"""A run's statistics as sentences. Each claims only what its interval supports, however many were tried."""

from dataclasses import dataclass
from statistics import NormalDist

from rulekit.analysis.compare.changes import Tone
from rulekit.analysis.simulate.caveats import open_games
from rulekit.analysis.simulate.patterns import Patterns
from rulekit.engine.phrases import capital, counted, series
from rulekit.report import rates
from rulekit.report.rates import Document, Rate
from rulekit.report.templating import amount, percent, span

# An edge that is surely smaller than this share of the wins counts as slight.
_SLIGHT = 0.03
_FEWEST_FOR_RANGE = 40


@dataclass(frozen=True)
class Finding:
    """A name in `backticks` is shown as code."""

    claim: str
    evidence: str
    tone: Tone = "plain"


def findings_of(document: Document, patterns: Patterns) -> list[Finding]:
    found = [
        _errors(document),
        _unfinished(document),
        _bots(document),
        _team(document) or _seats(document),
        _groups(document),
        _payoffs(document),
        _length(document, patterns),
        _ties(document),
        _choices(document, patterns),
    ]
    return [finding for finding in found if finding]


def _interval(rate: Rate) -> str:
    return f"{percent(rate.low)} to {percent(rate.high)}"


def _points(share: float) -> str:
    return f"{max(share * 100 + 0.05, 0.1):.1f} points"


def _errors(document: Document) -> Finding | None:
    if not (count := document["outcomes"]["error"]):
        return None
    first = document["first_error"]
    evidence = f"The first was game {first['index']:,}: {first['message']} (line {first['line']})."
    claim = f"The rules failed in {count:,} of {counted(document['games'], 'game')}."
    return Finding(claim, f"{evidence} Such games count as a win for nobody, and in no metric.", "bad")


def _unfinished(document: Document) -> Finding | None:
    if not (count := document["outcomes"]["unfinished"]):
        return None
    claim = f"{count:,} of {counted(document['games'], 'game')} did not finish."
    return Finding(claim, "They reached the limit on turns or actions, so the lengths here are too short.", "bad")


@dataclass(frozen=True)
class _Contest:
    """Who is surely ahead of an even share and who behind, and how far from it anyone could be."""

    ahead: list[Rate]
    behind: list[Rate]
    reach: float


def _bounds(wins: float, games: int, unknown: int, tests: int) -> tuple[float, float]:
    """They hold whoever would have won the `unknown` ones among the games."""
    return rates.bounds(wins, games, tests)[0], rates.bounds(wins + unknown, games, tests)[1]


def _contest(entrants: list[Rate], document: Document) -> _Contest:
    unknown = open_games(document)
    if rates.in_teams(document):
        spans = [_bounds((one.wins + one.shared) / one.seats, one.count, unknown, len(entrants)) for one in entrants]
        lowest, highest = min(high for _, high in spans), max(low for low, _ in spans)
        best, worst = max(one.value for one in entrants), min(one.value for one in entrants)
        return _Contest(
            [one for one, (low, _) in zip(entrants, spans, strict=True) if low > lowest and one.value == best],
            [one for one, (_, high) in zip(entrants, spans, strict=True) if high < highest and one.value == worst],
            max(high for _, high in spans) - min(low for low, _ in spans),
        )
    # Ties are left out, so that they make nobody look weak.
    tests, gaps = len(entrants) if len(entrants) > 2 else 1, []
    for one in entrants:
        low, high = _bounds(one.wins, document["outcomes"]["won"] + unknown, unknown, tests)
        gaps.append((one, low / one.seats - 1 / document["players"], high / one.seats - 1 / document["players"]))
    gaps.sort(key=lambda gap: -gap[0].value)
    reach = max(max(-low, high) for _, low, high in gaps)
    return _Contest([one for one, low, _ in gaps if low > 0], [one for one, _, high in gaps[::-1] if high < 0], reach)


def _against(first: Rate, entrants: list[Rate], document: Document) -> str:
    others = [one for one in entrants if one is not first]
    last = (
        min(others, key=lambda one: one.value)
        if first.value >= rates.average(entrants)
        else max(others, key=lambda one: one.value)
    )
    verb = "is among the winners in" if rates.in_teams(document) else "wins"
    each = " for each seat that it plays" * (first.seats > 1)
    return (
        f"`{first.name}` {verb} {percent(first.value)} of games{each} (95% interval {_interval(first)}), against "
        f"{percent(last.value)} for {'each ' * (last.seats > 1)}`{last.name}`."
    )


def _names(entrants: list[Rate]) -> str:
    return series([f"`{one.name}`" for one in entrants])


def _decided(document: Document) -> int:
    return int(document["outcomes"]["won"] + document["outcomes"]["shared"] * rates.in_teams(document))


def _team(document: Document) -> Finding | None:
    if not (team := document.get("team")):
        return None
    evidence = (
        f"All players win or lose together. The 95% interval is {percent(team['low'])} to {percent(team['high'])}."
    )
    return Finding(f"The team wins {percent(team['value'])} of games.", evidence)


def _groups(document: Document) -> Finding | None:
    groups = sorted(rates.of_groups(document), key=lambda group: group.value)
    if len(groups) < 2:
        return None
    worst, best, by = groups[0], groups[-1], document["groups"][0]["by"]
    widened = NormalDist().inv_cdf(1 - 0.025 / len(groups)) / NormalDist().inv_cdf(0.975)
    margin = widened * (best.value - best.low + worst.high - worst.value) + open_games(document) / document["games"]
    if best.value - worst.value <= margin:
        return Finding(f"These games show no value of `{by}` ahead of another.", "")
    evidence = f"It has {percent(best.value)} (95% interval {_interval(best)}), "
    evidence += f"against {percent(worst.value)} for `{worst.name}`."
    return Finding(f"By `{by}`, `{best.name}` wins most.", evidence, "notable")


def _seats(document: Document) -> Finding | None:
    seats = rates.of_seats(document)
    if not _decided(document) or (rates.of_bots(document) and not document["rotate"]):
        return None
    if len(seats) == 1:
        return Finding(
            f"The player wins {percent(seats[0].value)} of games.", f"The 95% interval is {_interval(seats[0])}."
        )
    contest = _contest(seats, document)
    slight = contest.reach <= _SLIGHT
    if named := contest.ahead or contest.behind:
        what = f"{'a slight' if slight else 'an'} advantage" if contest.ahead else f"a {'slight ' * slight}disadvantage"
        subject = f"Seat {_names(named)} has" if len(named) == 1 else f"Seats {_names(named)} have"
        return Finding(f"{subject} {what}.", _against(named[0], seats, document), "plain" if slight else "notable")
    reach = _points(contest.reach)
    if slight:
        evidence = (
            f"The seats' shares of games won differ by less than {reach}."
            if rates.in_teams(document)
            else f"Each seat's share of the outright wins is within {reach} of an even share."
        )
        return Finding("The seats are evenly matched.", evidence, "good")
    if open_games(document) > _SLIGHT * document["games"]:
        evidence = "The games that did not finish could overturn any verdict."
        return Finding("These games cannot tell whether the seats are even.", evidence)
    evidence = f"One of up to {reach} could have been missed. More games would narrow that."
    return Finding("These games show no advantage for any seat.", evidence)


def _bots(document: Document) -> Finding | None:
    bots = rates.of_bots(document)
    if not bots or not _decided(document) or document.get("team"):
        return None
    contest = _contest(bots, document)
    named = contest.ahead or contest.behind
    if not named:
        evidence = f"A lead of up to {_points(contest.reach)} could have been missed."
        return Finding("These games show no bot ahead of another.", evidence)
    evidence = _against(named[0], bots, document)
    more = "more" if contest.ahead else "less"
    if document["rotate"]:
        claim = f"How one plays matters: {_names(named[:1])} wins {more} than an even share."
        return Finding(claim, f"{evidence} The bots took turns in the seats.", "notable")
    caution = "The bots kept their seats, so this mixes skill with any advantage of a seat. `--rotate` parts the two."
    return Finding(f"{_names(named[:1])} wins {more} than an even share.", f"{evidence} {caution}", "notable")


def _payoffs(document: Document) -> Finding | None:
    paid = [
        (seat.name, seat.payoff) for seat in rates.of_seats(document) if seat.payoff and seat.payoff["sd"] is not None
    ]
    if len(paid) < 2 or document["games"] - document["outcomes"]["error"] < _FEWEST_FOR_RANGE:
        return None
    paid.sort(key=lambda pair: pair[1]["mean"])
    (last, least), (first, most) = paid[0], paid[-1]
    widened = NormalDist().inv_cdf(1 - 0.025 / len(paid)) / NormalDist().inv_cdf(0.975)
    unknown = open_games(document) / document["games"] * 2 * max(most["max"] - least["min"], least["max"] - most["min"])
    if most["mean"] - least["mean"] <= widened * (most["mean"] - most["low"] + least["high"] - least["mean"]) + unknown:
        return None
    evidence = (
        f"Its mean payoff is {amount(most['mean'])} (95% interval {span(most['low'], most['high'])}), "
        f"against {amount(least['mean'])}."
    )
    mixed = " The seats have different bots." * bool(rates.of_bots(document) and not document["rotate"])
    return Finding(f"Seat `{first}` earns more than `{last}`.", evidence + mixed, "notable")


def length_metric(document: Document) -> str:
    """A game whose flow takes no turns is measured in actions."""
    return "turns" if document["metrics"]["turns"]["max"] else "actions"


def middle(values: list[int]) -> tuple[int, int] | None:
    """The range that holds at least nine values in ten."""
    if len(values) < _FEWEST_FOR_RANGE:
        return None
    ordered, cut = sorted(values), len(values) // 20
    return ordered[cut], ordered[-1 - cut]


def _length(document: Document, patterns: Patterns) -> Finding | None:
    name = length_metric(document)
    length = document["metrics"][name]
    if length["mean"] is None:
        return None
    if length["min"] == length["max"]:
        which = "The one game" if length["sd"] is None else "Every game"
        return Finding(f"{which} took {counted(length['min'], name[:-1])}.", "")
    evidence = f"The 95% interval is {span(length['low'], length['high'])}."
    if usual := middle(patterns.metrics[name]):
        evidence += f" At least nine in ten sampled games took {usual[0]:,} to {usual[1]:,}, and"
    evidence += f" {'the' if usual else 'The'} longest of all took {length['max']:,}."
    return Finding(f"A game takes {amount(length['mean'])} {name} on average.", evidence)


def _ties(document: Document) -> Finding | None:
    games, outcomes = document["games"], document["outcomes"]
    if document.get("team"):
        return None
    texts = {"shared": "ended in a shared win", "no_winner": "ended with no winner"}
    parts = [f"{percent(outcomes[key] / games)} of games {text}" for key, text in texts.items() if outcomes[key]]
    if not parts:
        return (
            Finding("Every game had one winner.", "None was tied or cut off.", "good")
            if outcomes["won"] == games > 1
            else None
        )
    evidence = (
        "Wins are shared so often that the win rates here include them."
        if rates.in_teams(document)
        else "These are counted apart, and make no seat look weak."
    )
    return Finding(f"{capital(series(parts))}.", evidence)


def _choices(document: Document, patterns: Patterns) -> Finding | None:
    turns, real = sum(patterns.turns), sum(times for count, times in patterns.options.items() if count > 1)
    if document["metrics"]["decisions"]["max"] == 0:
        return Finding("No player ever had a real choice.", "No choice had two or more options.", "notable")
    if not real:
        return None
    options = sum(count * times for count, times in patterns.options.items() if count > 1) / real
    sample = counted(patterns.games, "sampled game")
    evidence = f"This is in {sample}. A real choice has two or more options, and had {options:,.1f} on average."
    if patterns.turns[2]:
        return Finding(f"{capital(percent(patterns.turns[2] / turns))} of turns offered a real choice.", evidence)
    return Finding(f"A game had {amount(real / patterns.games)} real choices on average.", evidence)
