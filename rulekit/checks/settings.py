"""Compiles a game under one setting after another, and keeps what they show between them."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

from rulekit.compiler import Compiled, Options, compile_model
from rulekit.diagnostics import Diagnostic, Reporter, span_of
from rulekit.document import Document
from rulekit.model import Model, SettingError, build_model
from rulekit.model.data import Code, Member
from rulekit.model.settings import as_text

MOST_SETTINGS = 200
# Stands for the player count among the params. No param can have this name.
PLAYERS = "--players"


@dataclass(frozen=True)
class Setting:
    """The player count and the params that differ from the first setting, as text."""

    changes: frozenset[tuple[str, str]] = frozenset()

    def __str__(self) -> str:
        return " ".join(
            f"{name} {value}" if name == PLAYERS else f"--set {name}={value}" for name, value in sorted(self.changes)
        )


# Looks at one compiled setting. What it reports is labelled with that setting.
Inspection = Callable[[Setting, Compiled, Reporter], None]


class Settings:
    """`pinned` is what the user chose. Other values of those are compiled only to tell whether something is dead."""

    def __init__(self, document: Document, reporter: Reporter, pinned: Mapping[str, str], inspect: Inspection) -> None:
        self._document, self._reporter, self._pinned, self._inspect = document, reporter, pinned, inspect
        self._tried = {Setting()}
        self._places = {(span_of(found).source, span_of(found).start) for found in reporter.diagnostics}
        # Whether every setting so far compiled, so that what none of them touched is really untouched.
        self.sound = not reporter.failed
        # A game that is past a limit would take as long to refuse under each other setting.
        self.too_large = False
        self.model = model = self._compile(Setting())
        self.values = {PLAYERS: list(map(str, model.player_counts))}
        self._first = {PLAYERS: str(model.player_count)}
        for name, param in model.params.items():
            self.values[name] = list(map(as_text, param.values))
            self._first[name] = param.value.name if isinstance(param.value, Member) else as_text(param.value)

    def vary_each(self) -> None:
        """Tries each value of each param and each player count, with the rest left alone."""
        for name in self.values:
            if not self.vary([name], Setting()) and not self.too_large:
                self.sound = False
                param = self.model.params.get(name)
                message = f"only {MOST_SETTINGS} settings are checked, and they run out at `{name}`"
                hint = "Check another with `--set NAME=VALUE`, or give a number `min` and `max` in place of `one_of`."
                self._reporter.report(param.span if param else self.model.span, "W806", message, hint)
                return

    def vary(self, names: Iterable[str], start: Setting, until: Callable[[], bool] = lambda: False) -> bool:
        """Tries every combination of these, with the rest as in `start`. False if it had to give up."""
        for setting in self._combinations(list(names), start):
            if until():
                break
            if setting in self._tried:
                continue
            if self.too_large or len(self._tried) >= MOST_SETTINGS:
                return False
            self._tried.add(setting)
            # Frees the last setting's program, and looks only at what is new since.
            gc.collect(0)
            try:
                self._compile(setting)
            except SettingError:
                # What one param allows may rest on another, or on the player count.
                continue
        return True

    def _combinations(self, names: list[str], start: Setting) -> Iterator[Setting]:
        for values in product(*(self.values[name] for name in names)):
            chosen = dict(start.changes) | dict(zip(names, values, strict=True))
            yield Setting(frozenset((name, value) for name, value in chosen.items() if value != self._first[name]))

    def _compile(self, setting: Setting) -> Model:
        reporter = Reporter()
        reporter.failed = self._document.damaged
        params = {**self._pinned, **dict(setting.changes)}
        players = params.pop(PLAYERS, None)
        model = build_model(self._document, reporter, None if players is None else int(players), params)
        # Only pictures work out how a part is turned, so nothing else would check that code.
        turned = {part.turned.span: part.turned for part in model.parts if isinstance(part.turned, Code)}
        compiled = compile_model(model, reporter, Options(probes=tuple(turned.values())), link=False)
        self.sound &= not reporter.failed
        self.too_large |= any(found.code.startswith("E5") for found in reporter.diagnostics)
        if not self.too_large:
            self._inspect(setting, compiled, reporter)
        if not any(name in self._pinned for name, _ in setting.changes):
            self._pass_on(reporter.diagnostics, setting)
        return model

    def _pass_on(self, diagnostics: list[Diagnostic], setting: Setting) -> None:
        """A mistake may be worded otherwise under each setting. The first one speaks for its place."""
        for found in diagnostics:
            if not setting.changes:
                self._reporter.add(found)
            elif (span_of(found).source, span_of(found).start) not in self._places:
                self._reporter.add(replace(found, message=f"{found.message} (with `{setting}`)"))
        self._places.update(
            (span_of(found).source, span_of(found).start) for found in diagnostics if found.severity == "error"
        )
