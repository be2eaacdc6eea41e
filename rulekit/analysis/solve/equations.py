"""The linear equations of a stage with cycles: x = b + P x, where P holds the chances of the steps within it.

Small cycles are factorised. The factors of a large one may not fit any memory, so it is solved by iteration, to the
same precision, and factorised only if that fails.
"""

import threading
from concurrent.futures import Future
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csc_array, identity, tril, triu
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, bicgstab, splu

from rulekit.analysis.solve.graph import Floats, Unsolvable
from rulekit.analysis.solve.stages import STAGE_SIZE, Stage

_SMALL_CYCLE = 2_000
_MOST_FACTORISED = 300_000
_ROUNDS, _ITERATIONS, _PRECISION = 5, 200, 1e-14


def imprecise() -> Unsolvable:
    return Unsolvable(
        "play can go round in circles for so long that the odds cannot be computed precisely. "
        "Make the game shorter with `--set`, or estimate its odds with `rulekit simulate`."
    )


def _factorised(matrix: csc_array, order: str) -> Any:
    """On a thread of its own, so that Ctrl-C is heard meanwhile. The diagonal dominates, so no pivots are needed."""
    factors: Future[Any] = Future()

    def work() -> None:
        try:
            factors.set_result(splu(matrix, permc_spec=order, diag_pivot_thresh=0, relax=1, panel_size=1))
        except Exception as error:
            factors.set_exception(imprecise() if "singular" in str(error) else error)

    if matrix.shape[0] > 3 * STAGE_SIZE or matrix.nnz > 30 * STAGE_SIZE:
        threading.Thread(target=work).start()
    else:
        work()
    return factors.result()


class Equations:
    """Play that gets to a `trapped` position never leaves the stage. The steps of those are left out of P."""

    def __init__(self, stage: Stage, chances: Floats) -> None:
        size, taken = len(stage.positions), chances > 0
        inner = taken & stage.inside
        matrix = csc_array((chances[inner], (stage.sources[inner], stage.places[inner])), (size, size))
        count, labels = connected_components(matrix.T, connection="strong")
        own = labels[stage.sources]
        leaves = taken & (~stage.inside | (own != labels[stage.places]))
        self.trapped = (np.bincount(own[leaves], minlength=count) == 0)[labels]
        matrix.data[self.trapped[matrix.indices]] = 0
        self._matrix = csc_array(identity(size, format="csc") - matrix)
        self._labels = labels
        self._factors = None
        if size <= 3 * STAGE_SIZE and np.bincount(labels).max() <= _SMALL_CYCLE:
            self._factors = _factorised(self._matrix, "COLAMD")

    def values(self, gains: Floats) -> Floats:
        """What play gains from each position on, given what its next step gains."""
        return self._solve(np.where(self.trapped, 0, gains), "N")

    def visits(self, arrivals: Floats) -> Floats:
        """How often play is at each position, given how often it comes into the stage there."""
        return self._solve(arrivals, "T")

    def _solve(self, given: Floats, way: str) -> Floats:
        if self._factors is None:
            if (found := self._iterate(given, way)) is not None:
                return found
            if len(given) > _MOST_FACTORISED:
                raise imprecise()
            self._factors = _factorised(self._matrix, "COLAMD")
        return np.asarray(self._factors.solve(given, way))

    @cached_property
    def _sweeps(self) -> tuple[Any, Any, Any]:
        """An order in which most steps lead forward, and the two triangles of the matrix in that order."""
        order = np.argsort(self._labels, kind="stable")
        matrix = self._matrix[order][:, order]
        forward, backward = (_factorised(csc_array(part(matrix)), "NATURAL") for part in (triu, tril))
        return order, forward, backward

    def _iterate(self, given: Floats, way: str) -> Floats | None:
        """BiCGSTAB, with a Gauss-Seidel sweep each way as its preconditioner. Each round solves for what is left."""
        order, forward, backward = self._sweeps
        matrix = self._matrix.T if way == "T" else self._matrix

        def sweep(vector: Floats) -> Floats:
            result = np.empty_like(vector)
            result[order] = backward.solve(forward.solve(vector[order], way), way)
            return result

        found = sweep(given)
        for _ in range(_ROUNDS):
            rest = given - matrix @ found
            error = np.abs(rest).sum()
            if error <= _PRECISION * np.abs(found).sum():
                return found
            with np.errstate(all="ignore"):
                helper = LinearOperator(matrix.shape, sweep, dtype=float)
                change, _ = bicgstab(matrix, rest / error, rtol=1e-8, maxiter=_ITERATIONS, M=helper)
            if not np.abs(rest / error - matrix @ change).sum() < 0.1:
                return None
            found += error * change
        return None
