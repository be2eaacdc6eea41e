"""Lays a file over its base. Neither is changed, and every node keeps its place."""

import re
import unicodedata
from itertools import islice

from rulekit.diagnostics import Reporter, did_you_mean, listing, slip_for
from rulekit.document.nodes import Entry, Lost, Mapping, Node, Scalar, Sequence, is_empty, is_null
from rulekit.document.replaced import replacing
from rulekit.document.scalars import part
from rulekit.document.schema import Shape, game_shape
from rulekit.document.shapes import function_name

FORMS = ("type", "list", "hand", "pile")
BOARD_SHAPES = ("track", "ring", "grid", "hex")
# Keys of which a component has one, and the keys that make sense only beside some of them.
_ALTERNATIVES = {"variable": FORMS, "board": BOARD_SHAPES}
_COMPANIONS = {"max": "list", "shuffled": "pile", "refill": "pile", "diagonals": "grid"}
# Naming one of these declares it, even with nothing after the colon.
_DECLARED_BY_NAME = ("member", "card", "space", "end", "die", "variable", "function")
_RANGE = re.compile(r"\s*(\w+)\s*\.\.\s*(\w+)\s*")


class Replacement(Mapping):
    """Members or amounts that take the place of the base's, and do not add to them."""


def merge(base: Mapping | None, layer: Mapping, reporter: Reporter) -> Mapping:
    """The rules after `layer`. With no base, this only clears away empty values and orders the phases."""
    return _Merger(reporter).mapping(base, layer, game_shape(), base is not None)


class _Merger:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self._guesses = 20  # Each one reads every name of the mapping.

    def mapping(self, old: Mapping | None, new: Mapping, shape: Shape, removing: bool) -> Mapping:
        """`removing` says whether the base could have anything here for a `null` to remove."""
        entries = _inherited(old, new, shape) if old else {}
        for name, entry in new.entries.items():
            inner, value = shape.under(name), entry.value
            before = entries.get(name)
            if inner is None or isinstance(value, Lost):
                entries[name] = entry
                continue
            if removing and is_null(value):
                if name not in shape.keys and not (old and name in old.entries):
                    self._nothing_to_remove(entry.key, old)
                entries.pop(name, None)
                continue
            if is_null(value) or is_empty(value):
                if before or inner.role not in _DECLARED_BY_NAME:
                    continue
                value = Mapping({}, entry.key.span)
            if before and isinstance(before.value, Lost):
                continue
            within = removing and (before is not None or name in shape.keys)
            merged = self._value(before.value if before else None, value, inner, within)
            key = entry.key
            # A component that is only changed is still declared in its base, unless it gets a new signature.
            if before and isinstance(merged, Mapping) and function_name(key.text) == key.text.rstrip(" "):
                key = before.key
            entries[name] = Entry(key, merged)
        if shape.role == "phases":
            entries = self._order(entries, old, new)
        return Mapping(entries, old.span if old and old.entries else new.span)

    def _value(self, old: Node | None, new: Node, shape: Shape, removing: bool) -> Node:
        if isinstance(new, Replacement):
            return self.mapping(None, new, shape, False)
        if isinstance(new, Mapping):
            if shape.role == "players" and isinstance(old, Scalar):
                old = _bounds(old)
            return self.mapping(old if isinstance(old, Mapping) else None, new, shape, removing)
        if isinstance(new, Scalar) and isinstance(old, Scalar):
            return replacing(new, old)
        if shape.role == "rank" and isinstance(new, Sequence) and isinstance(old, Sequence) and len(old.items) == 1:
            return Sequence([self._value(old.items[0], item, shape, False) for item in new.items], new.span)
        return new

    def _guess(self, name: str, known: dict[str, Entry], otherwise: str) -> str:
        self._guesses -= 1
        return did_you_mean(name, known, otherwise) if self._guesses >= 0 else otherwise

    def _nothing_to_remove(self, key: Scalar, old: Mapping | None) -> None:
        otherwise = "`null` removes what the base game writes out. To add something with no details, write `{}`."
        hint = self._guess(key.text, old.entries if old else {}, otherwise)
        self.reporter.report(key.span, "E062", f"the base game has no `{key.text[:80]}` here to remove", hint)

    def _order(self, phases: dict[str, Entry], old: Mapping | None, new: Mapping) -> dict[str, Entry]:
        """Puts each phase that says `before` or `after` next to its neighbour, in the order of the file."""
        inherited = [name for name in phases if old and name in old.entries]
        beside: dict[tuple[str, str], list[str]] = {}
        placed: dict[str, Scalar] = {}
        for name in new.entries:
            entry = phases.get(name)
            if entry is None or not isinstance(entry.value, Mapping):
                continue
            keys = entry.value.entries
            sides = [(side, keys.pop(side)) for side in ("before", "after") if side in keys]
            if len(sides) == 2:
                message = f"the phase `{name}` has both `before` and `after`"
                self.reporter.report(sides[1][1].key.span, "E063", message, "Keep one of them.")
            if not sides:
                intact = not any(isinstance(inner.value, Lost) for inner in keys.values())
                if old and inherited and name not in old.entries and intact:
                    self._unplaced(new.entries[name].key, {known: phases[known] for known in inherited[:100]})
                    keys.setdefault("do", Entry(entry.key, Lost("", entry.key.span)))
                continue
            side, target = sides[0][0], sides[0][1].value
            if type(target) is not Scalar:
                continue
            neighbour = unicodedata.normalize("NFC", target.text.strip())
            if neighbour in phases:
                beside.setdefault((side, neighbour), []).append(name)
                placed[name] = target
            else:
                others = [one for one in islice(phases, 100) if one != name]
                slip = slip_for(neighbour, others)
                hint = f"Did you mean `{slip}`?" if slip else f"Name one of the other phases: {listing(others, 'or')}."
                hint = hint if others else "The turn has no other phase, so remove this."
                self.reporter.report(target.span, "E063", f"there is no phase `{neighbour[:80]}`", hint)
        ordered: dict[str, Entry] = {}
        waiting = [(name, False) for name in reversed(phases) if name not in placed]
        while waiting:
            name, ready = waiting.pop()
            if ready:
                ordered[name] = phases[name]
                continue
            waiting += [(other, False) for other in reversed(beside.get(("after", name), []))]
            waiting += [(name, True), *((other, False) for other in reversed(beside.get(("before", name), [])))]
        if circle := [name for name in placed if name not in ordered]:
            message = f"the place of the phase `{circle[0]}` depends on itself"
            self.reporter.report(placed[circle[0]].span, "E063", message, "Place it next to a phase that stays put.")
        return ordered | phases

    def _unplaced(self, key: Scalar, inherited: dict[str, Entry]) -> None:
        advice = f"Give it `before:` or `after:` with {listing(inherited, 'or')}, and put its code under `do:`."
        if key.text == "main" and key.span.text != "main":
            hint = f"Change one of {listing(inherited, 'or')} under `phases`, or add one with `before:` or `after:`."
            self.reporter.report(key.span, "E063", "the base's turn has phases, so one block cannot replace it", hint)
            return
        guess = self._guess(key.text, inherited, "")
        message = f"the new phase `{key.text}` does not say where it goes"
        self.reporter.report(key.span, "E063", message, f"{guess} {advice}".strip())


def _inherited(old: Mapping, new: Mapping, shape: Shape) -> dict[str, Entry]:
    """The entries of the base that still apply: a track that becomes a ring is no longer a track."""
    choices = _ALTERNATIVES.get(shape.role, ())
    chosen = [key for key in choices if (value := new.get(key)) and not is_null(value) and not is_empty(value)]
    if not chosen or chosen[0] in old.entries:
        return dict(old.entries)
    return {
        name: entry
        for name, entry in old.entries.items()
        if name not in choices and _COMPANIONS.get(name) not in set(choices) - set(chosen)
    }


def _bounds(players: Scalar) -> Mapping:
    """`players: 2..4` or `players: 4` as `min` and `max`."""
    found = _RANGE.fullmatch(players.text)
    ends = [part(players, *found.span(group)) for group in (1, 2)] if found else [players, players]
    entries = {key: Entry(Scalar(key, end.span), end) for key, end in zip(("min", "max"), ends, strict=True)}
    return Mapping(entries, players.span)
