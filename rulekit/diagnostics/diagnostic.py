"""Diagnostics are data. Passes raise a `Problem` or tell a `Reporter`; users meet `RulesError`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from rulekit.diagnostics.span import Span


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning. `hint` is the next step; `line` and `column` count from 1."""

    code: str
    message: str
    hint: str
    _span: Span = field(repr=False)
    # Other places that belong to the story, such as the first of two equal keys.
    _related: tuple[tuple[str, Span], ...] = field(default=(), repr=False)

    @property
    def severity(self) -> str:
        return "warning" if self.code.startswith("W") else "error"

    @property
    def file(self) -> str:
        return self._span.source.name

    @property
    def line(self) -> int:
        return self._span.line

    @property
    def column(self) -> int:
        return self._span.column

    def __str__(self) -> str:
        return f"{self._span}: {self.severity}[{self.code}]: {self.message}\n  {self.hint}"


def span_of(diagnostic: Diagnostic) -> Span:
    """Every member of `Diagnostic` is public for good, so the packages of rulekit read its places through these."""
    return diagnostic._span


def related_to(diagnostic: Diagnostic) -> tuple[tuple[str, Span], ...]:
    return diagnostic._related


def with_related(diagnostic: Diagnostic, label: str, span: Span) -> Diagnostic:
    return replace(diagnostic, _related=(*diagnostic._related, (label, span)))


class RulesError(Exception):
    """The rules have a fault, found when loading them or during play."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Problem(Exception):
    """Abandons the piece being checked. With no diagnostic, it follows from a mistake that is already reported."""

    def __init__(self, diagnostic: Diagnostic | None = None) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    @classmethod
    def at(cls, span: Span, code: str, message: str, hint: str, *related: tuple[str, Span]) -> "Problem":
        return cls(Diagnostic(code, message, hint, span, related))


class Reporter:
    """Collects diagnostics, one for each code and place however often the place is checked."""

    def __init__(self) -> None:
        self._found: dict[tuple[str, str, int], Diagnostic] = {}
        self.failed = False

    def add(self, diagnostic: Diagnostic) -> None:
        span = diagnostic._span
        self._found.setdefault((diagnostic.code, span.source.name, span.start), diagnostic)
        self.failed |= diagnostic.severity == "error"

    def report(self, span: Span, code: str, message: str, hint: str, *related: tuple[str, Span]) -> None:
        self.add(Diagnostic(code, message, hint, span, related))

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Records a `Problem` raised in the block, and carries on after it."""
        try:
            yield
        except Problem as problem:
            if problem.diagnostic:
                self.add(problem.diagnostic)
            self.failed = True

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._found.values(), key=lambda found: (found.file, found._span.start, found.code))

    def raise_errors(self) -> None:
        if self.failed:
            raise RulesError(found for found in self.diagnostics if found.severity == "error")
