"""Estimates with their standard errors, and how to combine and test them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, inf, sqrt
from statistics import NormalDist

from rulekit.analysis.statistics import Z, student

_DIGITS = 6


@dataclass(frozen=True)
class Figure:
    """`is_share` says that it lies between 0 and 1."""

    value: float
    error: float
    is_share: bool = False

    @property
    def ends(self) -> tuple[float, float]:
        """The 95% interval. That of a share is Wilson's, for as many games as would give this error."""
        value, half = self.value, Z * self.error
        if not self.is_share:
            return value - half, value + half
        if not 0 < value < 1 or self.error == inf:
            return max(value - 2 * half, 0.0), min(value + 2 * half, 1.0)
        pull = half**2 / (value * (1 - value))
        centre, half = value + pull / 2, hypot(half, pull / 2)
        return (centre - half) / (1 + pull), (centre + half) / (1 + pull)

    def exceeds(self, level: float, bar: float = Z) -> bool:
        """Whether it lies above `level` by `bar` standard errors."""
        return self.value - level > bar * self.error

    def __neg__(self) -> "Figure":
        return Figure(-self.value, self.error)

    def __sub__(self, other: "Figure") -> "Figure":
        """For figures from different games."""
        return Figure(self.value - other.value, hypot(self.error, other.error))

    def document(self) -> dict[str, float | None]:
        """The ends are None where too few games leave them unknown."""
        low, high = (round(end, _DIGITS) + 0.0 if abs(end) < inf else None for end in self.ends)
        return {"value": round(self.value, _DIGITS) + 0.0, "low": low, "high": high}


def ratio(
    total: float, weight: float, squares: float, products: float, weight_squares: float, games: int, is_share: bool
) -> Figure:
    """One sum over games divided by another, from those and the sums of their squares and their products.

    `games` counts those that bear on it. The error is taken over games, so one may add several times to both sums.
    """
    if not weight or games < 2:
        return Figure(total / weight if weight else 0.0, inf, is_share)
    value = total / weight
    spread = max(squares - 2 * value * products + value * value * weight_squares, 0.0) * games / (games - 1)
    error = sqrt(spread) / weight * student(games - 1) / Z
    # Games that all end alike do not show that the next one will.
    return Figure(value, max(error, 1 / games) if is_share else error, is_share)


def bar_for(tests: int, risk: float) -> float:
    """The standard errors that keep the chance of any false alarm among these tests to `risk`, by Bonferroni."""
    return NormalDist().inv_cdf(1 - risk / 2 / max(tests, 1))


def widened(figure: Figure, others: Sequence[Figure]) -> Figure:
    """A figure with the spread between training seeds in its error, if they differ by more than the luck of games."""
    from scipy.special import chdtri

    gaps = [gap for other in others if (gap := other - figure).error < inf]
    if not gaps or sum((gap.value / (gap.error or 1e-9)) ** 2 for gap in gaps) < chdtri(len(gaps), 0.05):
        return figure
    spread = sum(gap.value**2 - gap.error**2 for gap in gaps) / len(gaps) / 2
    return replace(figure, error=sqrt(figure.error**2 + max(spread, 0.0)))
