"""The workers of a Dask cluster. A batch depends on its arguments alone, so Dask may play it again if a worker dies."""

import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from threading import Thread
from typing import Any
from uuid import uuid4

from rulekit.analysis.workers.batches import Job, Played, Workers
from rulekit.analysis.workers.parcels import Parcel
from rulekit.backends.native import NativeUnavailable
from rulekit.bots.native import Line
from rulekit.diagnostics import printable
from rulekit.diagnostics.extras import needing
from rulekit.diagnostics.notices import notice

# How long to wait: for a connection, for an answer from the scheduler, and for a cluster to have a worker.
_CONNECT_SECONDS, _SILENT_SECONDS, _EMPTY_SECONDS = 4, 60, 60
_ADDRESS = re.compile(r"((tcp|tls|ws|wss|ucx)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})/?")
_CODE = (".py", ".c", ".h", ".lark")


class BadAddress(ValueError):
    """The text cannot be the address of a scheduler."""


class ClusterError(ConnectionError):
    """The cluster cannot be reached, or cannot play."""


def check(cluster: object) -> None:
    if isinstance(cluster, str):
        match = _ADDRESS.fullmatch(cluster)
        if not (match and 0 < int(match["port"]) < 2**16):
            example = "It needs a host and a port, as in `tcp://127.0.0.1:8786`."
            raise BadAddress(printable(f"`{cluster[:200]}` is not the address of a Dask scheduler. {example}"))
    elif not (hasattr(cluster, "submit") and hasattr(cluster, "nthreads")):
        raise BadAddress(f"the cluster must be a Dask client or the address of a scheduler, not {cluster!r}")


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Raises `TimeoutError`. Dask itself waits for good on a port that takes the connection and says nothing."""
    answer = Future[Any]()

    def ask() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    return answer.result(seconds)


def connect(address: str) -> Any:
    """A client, which the caller must close. Raises `ClusterError`."""
    with needing("dask", "a cluster"):
        from distributed import Client
    try:
        return _within(2 * _CONNECT_SECONDS, partial(Client, address, timeout=_CONNECT_SECONDS, set_as_default=False))
    except Exception as error:  # what answers in place of a scheduler decides its kind
        advice = "Check the address, and that `dask scheduler` runs there."
        raise ClusterError(f"no Dask scheduler answers at `{address}`. {advice}") from error


class Cluster(Workers):
    """A client that is given stays open. One that is made for an address is closed with the run."""

    seconds = 0.5

    def __init__(self, job: Job, cluster: Any, parcel: Parcel | None = None) -> None:
        super().__init__(job)
        self._own = isinstance(cluster, str)
        self._client = connect(cluster) if self._own else cluster
        self._parcel = parcel or Parcel.of(job, job.lineup.rules.wanted)
        self._name, self._futures = f"rulekit-{uuid4().hex}", dict[int, Any]()
        self._interpreted = False
        self._counted = self._staffed = time.monotonic()
        try:
            with self._failures():
                self._count_workers()
        except BaseException:
            self.close()
            raise

    def _count_workers(self) -> None:
        """Workers come and go, and the number of batches under way follows them."""
        threads, self._counted = sum(_within(_SILENT_SECONDS, self._client.nthreads).values()), time.monotonic()
        if threads:
            self.jobs, self._staffed = threads, self._counted
        elif self._counted - self._staffed > _EMPTY_SECONDS:
            raise ClusterError(f"the cluster has had no workers for {_EMPTY_SECONDS} s. Start some with `dask worker`.")
        elif self._counted - self._staffed > 3:
            notice(f"The cluster has no workers. The run waits up to {_EMPTY_SECONDS} s for one.")

    def submit(self, first: int, count: int) -> Callable[[], Played]:
        with self._failures():
            arguments = _version(), self._parcel, first, count
            self._futures[first] = self._client.submit(_play, *arguments, key=f"{self._name}-{first}")
        return partial(self._wait, first)

    def _wait(self, first: int) -> Played:
        future = self._futures[first]
        with self._failures():
            while True:
                if time.monotonic() - self._counted > 1:
                    self._count_workers()
                with suppress(TimeoutError):
                    error = future.exception(timeout=1)
                    break
            answer: Played | str = "" if error else future.result()
        del self._futures[first]
        if error:
            raise _explained(error)
        if isinstance(answer, str):
            raise ClusterError(f"a worker of the cluster cannot play: {answer}")
        if answer.backend == "interpreter" and self._parcel.backend == "auto":
            self._interpreted = True
            advice = "Its log says why. With `--backend native`, such a worker stops the run."
            notice(f"A worker of the cluster has no working C compiler, and uses the much slower interpreter. {advice}")
        # The run reports the back end of its last batch, which must not hide a slow one.
        return replace(answer, backend="interpreter") if self._interpreted else answer

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except ClusterError:
            raise
        except Exception as error:
            if self._client.status != "running" or isinstance(error, CancelledError | OSError):
                raise ClusterError("the connection to the cluster was lost. Check that its scheduler runs.") from error
            raise

    def close(self) -> None:
        # Dask drops the tasks whose futures are gone.
        self._futures.clear()
        if self._own:
            with suppress(Exception):
                self._client.close(timeout=0.5)


def _explained(error: BaseException) -> BaseException:
    """What to raise for a task that failed. A fault of the rules, or of a bot in Python, stays what it is."""
    from distributed import KilledWorker

    if isinstance(error, KilledWorker):
        return ClusterError("the same games ended several workers in a row. Their logs may say why.")
    if isinstance(error, ImportError) or "during deserialization" in str(error):
        advice = "The scheduler and the workers need the same rulekit, and any module that a bot comes from."
        return ClusterError(f"the cluster cannot read the job: {str(error).partition('.')[0]}. {advice}")
    return error


@cache
def _version() -> str:
    """The release, with a digest of the code: two checkouts of one release may play different games."""
    digest, package = sha256(), Path(__file__).parents[2]
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*") if path.suffix in _CODE):
        digest.update((package / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('rulekit-games')} ({digest.hexdigest()[:8]})"


def _play(wanted: str, parcel: Parcel, first: int, count: int) -> Played | str:
    """Runs on a worker. Gives the batch, or why this worker cannot play it."""
    if _version() != wanted:
        return f"it has rulekit {_version()}, and this is {wanted}. Install the same version on both."
    try:
        return parcel.play(first, count, Line())
    except NativeUnavailable as error:
        return str(error)
