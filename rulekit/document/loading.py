"""Reads a game with its bases, parts, sheets and overrides."""

import gc
import os
import re
import unicodedata
from collections import abc
from contextlib import contextmanager
from pathlib import PurePath
from types import MappingProxyType

from rulekit.diagnostics import Problem, Reporter, Source, Span, printable, slip_for
from rulekit.document.files import Files, UnknownGame, identity
from rulekit.document.finishing import finish
from rulekit.document.limits import MAX_BASES, MAX_PARTS, Budget
from rulekit.document.merging import merge
from rulekit.document.nodes import Document, Entry, Lost, Mapping, Node, Scalar, Sequence, SheetName, is_empty, is_null
from rulekit.document.overrides import override_layer
from rulekit.document.parts import Layer, check_definitions
from rulekit.document.schema import game_shape
from rulekit.document.shapes import check_shapes
from rulekit.document.shorthand import expand
from rulekit.document.text import decode
from rulekit.document.tree import parse

_VERSION_HINT = "Start the file with the line `rulekit: 1`."


def read_document(
    game: str | os.PathLike[str],
    reporter: Reporter,
    overrides: abc.Mapping[str, str] = MappingProxyType({}),
    files: Files | None = None,
) -> Document | None:
    """The game at a path or of a bundled name, or None if nothing usable could be read. Raises `UnknownGame`.

    `overrides` maps a param or a dotted path to YAML text. `files` gets a record of all that is read.
    """
    loader = _Loader(Files() if files is None else files, reporter)
    with no_collections(), reporter.recovering():
        return loader.document(loader.files.find(os.fspath(game)), overrides)
    return None


def read_yaml(path: str | os.PathLike[str], reporter: Reporter, files: Files | None = None) -> Node | None:
    """The tree of any YAML file as it is written, or None if a piece is unreadable. Raises `UnknownGame`."""
    loader = _Loader(Files() if files is None else files, reporter)
    with no_collections(), reporter.recovering():
        root = loader.tree(os.fspath(path))
        return None if loader.damaged else root
    return None


@contextmanager
def no_collections() -> abc.Iterator[None]:
    """Searching trees for cycles again and again as they grow would take most of the time on a large file."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Loader:
    def __init__(self, files: Files, reporter: Reporter) -> None:
        self.files, self.reporter = files, reporter
        self.budget = Budget()
        self.damaged = False
        self.parts: dict[str, Layer] = {}

    def tree(self, name: str) -> Node:
        source = decode(name, self.files.read(name), self.budget)
        root, damaged = parse(source, self.budget, self.reporter)
        self.damaged |= damaged
        if root is None:
            hint = "Check that it was saved. `rulekit new FILE` writes a small game to start from."
            raise Problem.at(Span(source, 0, 0), "E015", "this file is empty", hint)
        return root

    def document(self, name: str, overrides: abc.Mapping[str, str]) -> Document:
        games = [self._with_parts(root, []) for root in reversed(self._layers(name))]
        layers = [layer for game in games for layer in game]
        if any(layer.is_part for layer in layers):
            check_definitions(layers, self.reporter)
        own, settings = layers[-1].root, self._settings(overrides)
        sheets = self._expand_sheets(
            [[layer.root for layer in game] for game in games] + [[one] for one in settings.values()]
        )
        root, base = self._merged(layers)
        for key, text in overrides.items():
            base = base or root
            with self.reporter.recovering():
                layer = override_layer(key, text, root, self.budget, self.reporter)
                layer = self._long_form(check_shapes(layer, self.reporter))
                root = merge(root, settings[key] if _names_a_sheet(layer) else layer, self.reporter)
                _name(root, root)
        root, damaged = finish(root, self.reporter)
        document = Document(root, damaged or self.damaged, self.files)
        document.own_files = {name}.union(*(sheets.get(layer, ()) for layer in (own, *settings.values())))
        document.warnings = [found for found in self.reporter.diagnostics if found.severity == "warning"]
        if base:
            # What a base lacks is no fault if the variant supplies it.
            document.base = Document(*finish(base, Reporter()), self.files)
        return document

    def _merged(self, layers: list[Layer]) -> tuple[Mapping, Mapping | None]:
        """The rules, and those of the game that they extend."""
        root = game = base = None
        for layer in layers:
            if root:
                inherited = {key: entry for key, entry in root.entries.items() if key != "name"}
                root = Mapping(inherited, layer.root.span)
            root = merge(root, layer.root, self.reporter)
            if not layer.is_part:
                _name(root, layer.root)
                base, game = game, root
        assert root
        return root, base

    def _settings(self, overrides: abc.Mapping[str, str]) -> dict[str, Mapping]:
        """A first reading of each `--set`, since it may name a sheet or read a column of one."""
        found = {}
        for key, text in overrides.items():
            with (quiet := Reporter()).recovering():
                layer = override_layer(key, text, None, Budget(), quiet)
                found[key] = self._long_form(check_shapes(layer, quiet), quiet)
        return found

    def _expand_sheets(self, games: list[list[Mapping]]) -> dict[Mapping, set[str]]:
        if not any(_names_a_sheet(layer) for game in games for layer in game):
            return {}
        from rulekit.document.sheets.expansion import expand_sheets

        return expand_sheets(games, self.files, self.budget, self.reporter)

    def _with_parts(self, root: Mapping, including: list[str]) -> list[Layer]:
        """A file after the parts that it includes. A part that the game has already is not merged again."""
        name, entry = root.span.source.name, root.entries.pop("include", None)
        own, layers = Layer(root, is_part=bool(including)), []
        listed = entry and entry.value
        for item in listed.items if isinstance(listed, Sequence) else [listed]:
            if isinstance(item, Lost):
                raise Problem
            if isinstance(item, Scalar) and not is_empty(item) and not is_null(item):
                fresh, part = self._part(item, [*including, name])
                layers += fresh
                own.parts |= {part, *part.parts} if fresh or including else set()
        return [*layers, own]

    def _part(self, item: Scalar, including: list[str]) -> tuple[list[Layer], Layer]:
        """The layers that a part adds to the game, and its own."""
        try:
            name = self.files.find_part(item.text.strip(), including[-1])
            if identity(name) in map(identity, including):
                circle = " includes ".join(f"`{PurePath(each).name}`" for each in [*including, name])
                hint = "Move what they share to a part of its own."
                raise Problem.at(item.span, "E064", f"the parts go round in a circle: {circle}", hint)
            if identity(name) in self.parts:
                return [], self.parts[identity(name)]
            if len(self.parts) + len(including) > MAX_PARTS:
                message = f"the game includes more than the limit of {MAX_PARTS} parts"
                raise Problem.at(item.span, "E504", message, "Join some of them into one file.")
            root = self._layer(name)
        except UnknownGame as error:
            raise Problem.at(item.span, "E064", error.message, error.hint) from None
        if extends := root.entries.get("extends"):
            hint = "Write `include` here, or let the game extend this file."
            raise Problem.at(extends.key.span, "E064", "a part cannot extend a game", hint)
        for key in ("name", "description", "mechanics"):  # these are about the part, and not the game
            root.entries.pop(key, None)
        layers = self._with_parts(root, including)
        self.parts[identity(name)] = layers[-1]
        return layers, layers[-1]

    def _layers(self, name: str) -> list[Mapping]:
        """A file and then its bases, each checked and in long form."""
        names = [name]
        layers = [self._layer(name)]
        while entry := layers[-1].entries.pop("extends", None):
            value = entry.value
            if is_empty(value) or is_null(value):
                break
            if type(value) is not Scalar:
                raise Problem
            try:
                name = self.files.find(value.text.strip(), name)
                if identity(name) in map(identity, names):
                    circle = " extends ".join(f"`{PurePath(each).name}`" for each in [*names, name])
                    hint = "Let one of them stand alone, or extend another game."
                    raise Problem.at(value.span, "E061", f"the variants go round in a circle: {circle}", hint)
                if len(names) > MAX_BASES:
                    message = f"the chain of `extends` is longer than the limit of {MAX_BASES}"
                    raise Problem.at(value.span, "E504", message, "Join some of the variants into one file.")
                names.append(name)
                layers.append(self._layer(name))
            except UnknownGame as error:
                raise Problem.at(value.span, "E060", error.message, error.hint) from None
        return layers

    def _layer(self, name: str) -> Mapping:
        root = self.tree(name)
        if isinstance(root, Lost):
            raise Problem
        if not isinstance(root, Mapping) or not any(slip_for(key, game_shape().keys) for key in [*root.entries][:50]):
            hint = f"{_VERSION_HINT} Keys such as `players:` and `turn:` follow it."
            if name.endswith(".test.yaml"):
                hint = "It holds scenarios. Name the game beside it, and `rulekit test` finds them."
            raise Problem.at(root.span, "E055", "this is not a rules file", hint)
        # A newer format has other keys, so its version is the only thing to report.
        self._check_version(root.get("rulekit"))
        checked = check_shapes(root, self.reporter)
        if "rulekit" not in checked.entries:
            span = next(iter(root.entries.values())).key.span
            self.reporter.report(span, "E055", "the file does not state the version of its format", _VERSION_HINT)
        checked.entries.pop("$schema", None)
        return self._long_form(checked)

    def _check_version(self, version: Node | None) -> None:
        text = version.text.strip() if isinstance(version, Scalar) else ""
        if version is None or isinstance(version, Lost) or text in ("1", "1.0"):
            return
        if re.fullmatch(r"[1-9][0-9]{0,8}(\.[0-9]{1,8})?", text):
            message = f"this file is in format {text}, and this rulekit reads only format 1"
            raise Problem.at(version.span, "E056", message, "Upgrade rulekit, or write `rulekit: 1`.")
        raise Problem.at(version.span, "E055", "`rulekit` must be the version of the format", _VERSION_HINT)

    def _long_form(self, checked: Mapping, reporter: Reporter | None = None) -> Mapping:
        expanded = expand(checked, game_shape(), reporter or self.reporter)
        assert isinstance(expanded, Mapping)
        return expanded


def _names_a_sheet(node: Node, depth: int = 4) -> bool:
    """The deepest place for one is an item of `decks.NAME.cards`."""
    if isinstance(node, Mapping) and depth:
        return any(_names_a_sheet(entry.value, depth - 1) for entry in node.entries.values())
    return isinstance(node, SheetName)


def _name(root: Mapping, layer: Mapping) -> None:
    """Names a game after its file, unless it has a name."""
    if type(root.get("name")) is not Scalar:
        source: Source = layer.span.source
        span = Span(source, 0, 0)
        stem = printable(unicodedata.normalize("NFC", PurePath(source.name).stem))
        root.entries["name"] = Entry(Scalar("name", span), Scalar(stem, span))
