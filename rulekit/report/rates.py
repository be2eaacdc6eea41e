"""Win rates of seats, bots and groups, in one form for sentences, charts and tables."""

from dataclasses import dataclass
from typing import Any

from rulekit.analysis import statistics
from rulekit.report import palette

Document = dict[str, Any]


@dataclass(frozen=True)
class Rate:
    """`seats` is how many seats it stands for in each game; `value`, `low` and `high` are for one of them."""

    name: str
    count: int
    wins: int
    shared: int
    value: float
    low: float
    high: float
    seats: int = 1
    colour: str = palette.strong(0)
    payoff: Document | None = None


def in_teams(document: Document) -> bool:
    """Whether wins are shared so often that outright wins alone would misjudge a seat."""
    outcomes = document["outcomes"]
    return bool(document.get("team") or (document["players"] > 2 and 3 * outcomes["shared"] > outcomes["won"]))


def meaning(document: Document) -> str:
    return "wins, alone or shared" if in_teams(document) else "outright wins"


def _rate(name: str, count: int, wins: int, shared: int, teams: bool, seats: int = 1, **more: Any) -> Rate:
    # Outright wins exclude each other. Shared ones do not, so there a game counts once however many seats there are.
    share = statistics.share(round((wins + shared) / seats) if teams else wins, count)
    value, low, high = (share[key] / (1 if teams else seats) for key in ("value", "low", "high"))
    return Rate(name, count, wins, shared, value, low, high, seats, **more)


def of_seats(document: Document) -> list[Rate]:
    games, teams = document["games"], in_teams(document)
    return [
        _rate(
            f"p{n + 1}", games, seat["wins"], seat["shared"], teams, colour=palette.strong(n), payoff=seat.get("payoff")
        )
        for n, seat in enumerate(document["seats"])
    ]


def of_bots(document: Document) -> list[Rate]:
    """Nothing if one bot plays all seats."""
    groups: dict[str, list[Document]] = {}
    for name, standing in zip(document["bots"], document["by_bot" if document["rotate"] else "seats"], strict=True):
        groups.setdefault(name, []).append(standing)
    rates = []
    for name, group in groups.items():
        wins, shared = (sum(standing[key] for standing in group) for key in ("wins", "shared"))
        payoff = group[0].get("payoff") if len(group) == 1 else None
        more = {"colour": palette.strong(6), "payoff": payoff}
        rates.append(_rate(name, document["games"], wins, shared, in_teams(document), len(group), **more))
    return rates if len(rates) > 1 else []


def of_groups(document: Document) -> list[Rate]:
    """Their shares of the wins, or in teams, how often they are among the winners."""
    key = "wins" if in_teams(document) else "share"
    return [Rate(one["name"], one["players"], 0, 0, **one[key]) for one in document.get("groups", ())]


def average(rates: list[Rate]) -> float:
    return sum(rate.value * rate.count * rate.seats for rate in rates) / sum(rate.count * rate.seats for rate in rates)


def bounds(count: float, total: int, tests: int) -> tuple[float, float]:
    """Clopper and Pearson's interval, widened so that `tests` of them all hold at once 95% of the time."""
    from scipy.special import betaincinv

    tail = 0.025 / tests
    low = betaincinv(count, total - count + 1, tail) if count > 0 else 0.0
    high = betaincinv(count + 1, total - count, 1 - tail) if count < total else 1.0
    return float(low), float(high)
