"""Which setting to try next.

Optuna's TPE sampler explores, and knows only how bad each setting was. But a goal also tells which way it was missed,
and that mostly varies smoothly with a number. So two trials in three go to the untried setting that a fitted surface of
those misses expects most of.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf, prod

import numpy as np
import optuna
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator

# For each setting that is varied, the place of its value in its list.
Point = tuple[int, ...]
# For each figure: its offset from its goal, and the lowest and highest offset that cost nothing.
Misses = dict[str, tuple[float, float, float]]
_MOST_CANDIDATES, _MOST_REPEATS = 20_000, 20


def loss_of(misses: Misses | None) -> float:
    return inf if misses is None else float(_losses(*np.array(list(misses.values())).T[:, None])[0])


def _losses(offsets: NDArray[np.float64], lows: NDArray[np.float64], highs: NDArray[np.float64]) -> NDArray[np.float64]:
    losses: NDArray[np.float64] = ((offsets - np.clip(offsets, lows, highs)) ** 2).sum(-1)
    return losses


@contextmanager
def _quietly() -> Iterator[None]:
    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        optuna.logging.set_verbosity(before)


class Searcher:
    """`axes` has the values of each setting as numbers, or only their count if they are not numbers."""

    def __init__(self, axes: Sequence[list[float] | int], seed: int) -> None:
        self._axes, self._sizes = axes, [axis if isinstance(axis, int) else len(axis) for axis in axes]
        self.size, self.found = prod(self._sizes), dict[Point, Misses | None]()
        # The trials before any surface is fitted.
        self.opening = min(2 * len(axes) + 2, self.size)
        self._random = np.random.default_rng(seed)
        self._spaces: dict[str, optuna.distributions.BaseDistribution] = {
            str(place): optuna.distributions.CategoricalDistribution(list(range(axis)))
            if isinstance(axis, int)
            else optuna.distributions.IntDistribution(0, len(axis) - 1)
            for place, axis in enumerate(axes)
        }
        # A Latin hypercube: the opening trials cover the range of each setting evenly.
        spread = [self._random.permutation(np.linspace(0, size - 1, self.opening)).round() for size in self._sizes]
        self._openers: list[Point] = list(map(tuple, np.array(spread, int).T.tolist()))
        with _quietly():
            sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=self.opening, multivariate=True)
            self._study = optuna.create_study(sampler=sampler)

    def ask(self) -> Point:
        """A setting that has not been tried. There must be one."""
        for point in self._openers:
            if point not in self.found:
                return point
        if (len(self.found) - self.opening) % 3 < 2 and (expected := self._most_promising()):
            return expected
        for _ in range(_MOST_REPEATS):
            with _quietly():
                trial = self._study.ask(self._spaces)
                self._study.tell(trial, state=optuna.trial.TrialState.FAIL)
            if (point := tuple(trial.params[name] for name in self._spaces)) not in self.found:
                return point
        untried = self._untried()
        return tuple(untried[self._random.integers(len(untried))].tolist())

    def tell(self, point: Point, misses: Misses | None) -> None:
        """None for a setting that could not be played. A second word on a setting replaces the first."""
        is_new, self.found[point] = point not in self.found, misses
        if is_new:
            params = dict(zip(self._spaces, point, strict=True))
            with _quietly():
                trial = optuna.trial.create_trial(params=params, distributions=self._spaces, value=loss_of(misses))
                self._study.add_trial(trial)

    def _untried(self) -> NDArray[np.int64]:
        if self.size <= _MOST_CANDIDATES:
            points = np.indices(self._sizes).reshape(len(self._sizes), -1).T
        else:
            best, shape = (
                min(self.found, key=lambda point: loss_of(self.found[point])),
                (_MOST_CANDIDATES, len(self._sizes)),
            )
            reach = np.array(self._sizes) * self._random.uniform(0, 0.7, (_MOST_CANDIDATES, 1)) ** 2 + 0.5
            points = np.clip(best + (self._random.normal(size=shape) * reach).round(), 0, np.array(self._sizes) - 1)
        return np.array([point for point in points.astype(int).tolist() if tuple(point) not in self.found])

    def _coordinates(self, points: NDArray[np.int64]) -> NDArray[np.float64]:
        columns = []
        for axis, places in zip(self._axes, points.T, strict=True):
            if isinstance(axis, int):
                columns += [places == value for value in range(1, axis)]
            else:
                columns.append(np.array(axis)[places] / (np.ptp(axis) or 1))
        return np.array(columns, float).T

    def _most_promising(self) -> Point | None:
        played = {point: misses for point, misses in self.found.items() if misses}
        names = [name for name in next(iter(played.values()), ()) if all(name in misses for misses in played.values())]
        if not names:
            return None
        offsets, lows, highs = np.array([[misses[name] for name in names] for misses in played.values()]).transpose(
            2, 0, 1
        )
        untried = self._untried()
        try:
            surface = RBFInterpolator(self._coordinates(np.array(list(played))), offsets, smoothing=1e-3, degree=1)
        except (np.linalg.LinAlgError, ValueError):  # too few settings have been played to fix a plane
            return None
        return tuple(untried[_losses(surface(self._coordinates(untried)), lows[0], highs[0]).argmin()].tolist())
