"""Every check of a game, in order."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from unicodedata import normalize

from rulekit.checks.dead_code import dead_code
from rulekit.checks.dealing import check_dealing
from rulekit.checks.ending import check_ending
from rulekit.checks.evidence import Evidence
from rulekit.checks.settings import PLAYERS, Setting, Settings
from rulekit.checks.spaces import Reach
from rulekit.checks.surprises import surprises
from rulekit.checks.tallies import check_tallies
from rulekit.checks.unreached import check_names, wrong_types
from rulekit.checks.unused import blame_declarations, misspelt_loop_variables, unused
from rulekit.compiler import Compiled
from rulekit.compiler.resolve import Resolved
from rulekit.compiler.resolve.references import Reference, references
from rulekit.diagnostics import Diagnostic, Reporter, Span, span_of
from rulekit.document import Document, Files, read_with
from rulekit.document.loading import no_collections
from rulekit.model import Model, SettingError
from rulekit.model.looks import look_warnings
from rulekit.model.settings import as_text


@dataclass(eq=False)
class Checked:
    """What checking found. The document and the model are missing if the file could not be read at all."""

    diagnostics: list[Diagnostic]
    document: Document | None = None
    # Of the first setting: the defaults, or what was asked for.
    model: Model | None = None
    resolved: list[Resolved] = field(default_factory=list)

    @cached_property
    def references(self) -> dict[Span, Reference]:
        """For each use of a name, under any setting: what it is, and where it is declared."""
        return {span: found for resolved in self.resolved[::-1] for span, found in references(resolved).items()}


def validate(
    game: str | os.PathLike[str], players: int | None = None, params: Mapping[str, object] | None = None
) -> list[Diagnostic]:
    """Every error and warning in a rules file or a bundled game, under each player count and each listed param value.

    `players` and `params` hold those fixed, as in `load`. Raises `FileNotFoundError` if there is no such game, and
    `ValueError` if it does not allow them.
    """
    return check(game, Files(), players, params).diagnostics


def check(
    game: str | os.PathLike[str], files: Files, players: int | None = None, params: Mapping[str, object] | None = None
) -> Checked:
    """As `validate`. Texts that `files` holds are used in place of the disk."""
    reporter = Reporter()
    assignments = {normalize("NFC", name): as_text(value) for name, value in (params or {}).items()}
    document, pinned = read_with(game, reporter, assignments, files)
    if document is None:
        return Checked(reporter.diagnostics)
    if players is not None:
        if not as_text(players).lstrip("-").isdecimal():
            raise SettingError(f"the number of players must be a whole number, not {players!r}")
        pinned[PLAYERS] = as_text(players)
    with no_collections():
        return _check_document(document, files.find(os.fspath(game)), pinned, reporter)


def warnings_in(document: Document, name: str, players: int, params: Mapping[str, str]) -> list[Diagnostic]:
    """The warnings that one setting is enough to show, for the price of compiling it. `name` is the game's file."""
    with no_collections():
        checked = _check_document(document, name, {**params, PLAYERS: str(players)}, Reporter(), every_setting=False)
    return [found for found in checked.diagnostics if found.severity == "warning"]


def _check_document(
    document: Document, name: str, pinned: dict[str, str], reporter: Reporter, every_setting: bool = True
) -> Checked:
    evidence, reach = Evidence(), Reach()

    def inspect(setting: Setting, compiled: Compiled, reporter: Reporter) -> None:
        evidence.add(setting, compiled)
        if not reporter.failed:
            reach.add(compiled.resolved.model, evidence)
            check_ending(compiled.resolved.model, compiled.usage, evidence, reporter)
            check_dealing(compiled.resolved, reporter)

    settings = Settings(document, reporter, pinned, inspect)
    if every_setting:
        settings.vary_each()
    model = settings.model
    idle = dead_code(document, settings, evidence) if settings.sound and every_setting else []
    if not settings.too_large:
        check_names(model, evidence, reporter)
    if settings.sound and not reporter.failed:
        check_tallies(evidence, reporter)
        idle += [*unused(model, evidence), *misspelt_loop_variables(document, model, evidence), *wrong_types(evidence)]
        idle += look_warnings(document, model)
        taken = {span_of(each) for each in idle}
        idle += {
            span_of(one): one for one in surprises(document, model, evidence) if span_of(one) not in taken
        }.values()
        # A variant is free to leave parts of its base idle.
        found = [each for each in idle if each.file in document.own_files or each.file.startswith("--set ")]
        found += [*reporter.diagnostics, *(reach.unreachable() if every_setting else ())]
    elif reporter.failed and not evidence.damaged and not settings.too_large:
        found = blame_declarations(model, evidence, reporter.diagnostics)
    else:
        found = reporter.diagnostics
    found.sort(key=lambda each: (each.file, span_of(each).start, each.code))
    return Checked(found, document, model, evidence.resolved)
