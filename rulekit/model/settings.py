"""The number of players and the params: what the file allows, and what this setting picks."""

import json
import re
from collections.abc import Callable
from functools import partial
from unicodedata import normalize

from rulekit.diagnostics import Problem, did_you_mean, listing
from rulekit.document.nodes import Mapping, Node, Scalar, Sequence
from rulekit.ir.types import INT_MAX, INT_MIN, Kind
from rulekit.language import is_name
from rulekit.model import limits
from rulekit.model.data import Member, Param
from rulekit.model.fields import Reader, prose, word
from rulekit.model.values import SWITCHES, Scope, as_number, filled, mismatch, within

Setting = bool | int | str


class SettingError(ValueError):
    """The game does not allow this number of players, or this param or value."""


def as_text(value: object) -> str:
    """A Python value as `--set` would take it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=_plain)


def _plain(value: object) -> object:
    """A numpy number as a Python one."""
    if not hasattr(value, "item"):
        raise SettingError(f"a param is true, false, a whole number or a name, not {value!r}")
    return value.item()


def _whole(given: object) -> int | None:
    if isinstance(given, str):
        return int(given) if re.fullmatch(r"\s*[-+]?[0-9]{1,20}\s*", given) else None
    index: Callable[[], int] | None = getattr(given, "__index__", None)
    return index() if index and not isinstance(given, bool) else None


def _show(value: Setting) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def plan_players(reader: Reader, node: Node | None, wanted: int | None) -> None:
    model = reader.model

    def build() -> None:
        count = _whole(wanted)
        # After an error, any count will do for checking the rest.
        model.player_count = count if count and 1 <= count <= limits.PLAYERS else 2
        model.player_counts = range(model.player_count, model.player_count + 1)
        with reader.reporter.recovering():
            try:
                counts, default = _player_counts(reader, node)
            except Problem:
                reader.names.lose("player_count", "Player", *(f"p{seat}" for seat in range(1, limits.PLAYERS + 1)))
                raise
            if wanted is not None and count not in counts:
                allowed = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
                raise SettingError(f"{model.name} is for {allowed} player{'s' * (counts[-1] > 1)}, not {wanted!r}")
            model.player_counts, model.player_count = counts, count or default
        for seat in range(1, model.player_count + 1):
            reader.attributes.supply(reader.names.add_member(model.player, f"p{seat}", None), "seat", seat)

    reader.names.kind_tasks[model.player] = reader.names.plan(build, node.span if node else model.span)


def _player_counts(reader: Reader, node: Node | None) -> tuple[range, int]:
    what = "the number of players"
    if node is None:
        return range(2, 3), 2
    if not isinstance(node, Mapping):
        if dashed := re.fullmatch(r"([0-9]{1,2}) *[-–] *([0-9]{1,2})", word(node)):
            hint = f"Write a range with two dots: `{dashed[1]}..{dashed[2]}`."
            raise Problem.at(node.span, "E406", f"`{word(node)}` is a subtraction, not a range", hint)
        value = reader.value(node)
        if not isinstance(value, range):
            count = as_number(value, node.span)
            value = range(count, count + 1)
        for end in (filled(value, node.span)[0], value[-1]):
            within(end, 1, limits.PLAYERS, node.span, what)
        return value, value[0]
    given = {
        key: reader.number(entry.value, what, 1, limits.PLAYERS)
        for key, entry in node.entries.items()
        if key in ("min", "max", "default")
    }
    low = given.get("min", min([2, *given.values()]) if "max" in given else given.get("default", 2))
    high = given.get("max", max(low, given.get("default", low)))
    counts = filled(range(low, high + 1), (node.get("max") or node).span)
    return counts, within(given.get("default", low), low, high, (node.get("default") or node).span, what)


def plan_param(reader: Reader, name: str, key: Scalar, body: Mapping, wanted: Setting | None) -> None:
    def build() -> None:
        with reader.reporter.recovering():
            try:
                reader.model.params[name] = _param(reader, name, key, body, wanted)
            except Problem:
                reader.model.broken.add(name)
                raise

    reader.names.param_tasks[name] = reader.names.plan(build, key.span)


def declare_choices(reader: Reader, name: str, key: Scalar, body: Mapping) -> None:
    """Makes the kind of a param whose `one_of` lists names."""
    options = body.get("one_of")
    if not isinstance(options, Sequence) or not any(map(partial(_is_choice, reader), options.items)):
        return
    kind = reader.names.add_kind(name, key.span)
    with reader.reporter.recovering():
        reader.names.reserve(kind, len(options.items), options.span)
        for option in options.items:
            with reader.reporter.recovering():
                reader.names.check_free(word(option), option.span)
            with reader.reporter.recovering():
                reader.names.add_member(kind, word(option), option.span, written=True)


def _is_choice(reader: Reader, node: Node) -> bool:
    text = word(node)
    return is_name(text) and text not in ("true", "false", "player_count") and text not in reader.names.param_tasks


def _param(reader: Reader, name: str, key: Scalar, body: Mapping, wanted: Setting | None) -> Param:
    kind = reader.model.kinds.get(name)
    low, high = INT_MIN, INT_MAX
    values: tuple[Setting, ...]
    listed = True
    if options := body.get("one_of"):
        for bound in ("min", "max"):
            reader.misplaced(body, bound, f"a param with `one_of` takes no `{bound}`")
        members = () if kind else _members(reader, options)
        kind = members[0].kind if members else kind
        values = tuple(member.name for member in members) or (
            tuple(kind.members) if kind else _options(reader, options)
        )
        if not values:
            raise Problem.at(options.span, "E407", "`one_of` is empty", "List the values that the param can have.")
        default = _listed_default(reader, body.get("default"), values, kind)
    else:
        default, low, high = _plain_default(reader, key, body)
        listed = isinstance(default, bool)
        bounds = [bound for word, bound in (("min", low), ("max", high)) if body.get(word)]
        values = (False, True) if listed else tuple(sorted({default, *bounds}))
    value = default if wanted is None else _setting(name, wanted, values if listed else range(low, high + 1))
    if isinstance(value, str):
        assert kind
        return Param(name, key.span, Member(kind, kind.members.index(value) + 1), values, listed, prose(body, "doc"))
    return Param(name, key.span, value, values, listed, prose(body, "doc"))


def _members(reader: Reader, node: Node) -> tuple[Member, ...]:
    """The values of `one_of: Faction`, or of another expression that gives members."""
    items = reader.items(node, Scope())
    if isinstance(items, range) or not items or not all(isinstance(item, Member) for item in items):
        return ()
    return tuple(dict.fromkeys(item for item in items if isinstance(item, Member)))


def _options(reader: Reader, node: Node) -> tuple[int, ...]:
    items = reader.items(node, Scope())
    if len(items) > limits.MEMBERS:
        raise limits.too_many(node.span, "values of a param")
    return tuple(dict.fromkeys(item if isinstance(item, bool) else as_number(item, node.span) for item in items))


def _listed_default(reader: Reader, node: Node | None, values: tuple[Setting, ...], kind: Kind | None) -> Setting:
    if node is None:
        return values[0]
    if kind and word(node) in values:
        return word(node)
    value = reader.switch_or_value(node) if isinstance(values[0], bool) else reader.value(node, expect=kind)
    default = value.name if isinstance(value, Member) else value
    for option in values:
        if option == default and type(option) is type(default):
            return option
    hint = f"Write {listing(map(_show, values), 'or')}, or add it to `one_of`."
    raise Problem.at(node.span, "E406", "the default is not one of the listed values", hint)


def _plain_default(reader: Reader, key: Scalar, body: Mapping) -> tuple[int, int, int]:
    least, most = body.get("min"), body.get("max")
    low = reader.number(least, "`min`") if least else INT_MIN
    high = reader.number(most, "`max`") if most else INT_MAX
    filled(range(low, high + 1), (most or body).span)
    node = body.get("default") or least
    if node is None:
        raise Problem.at(key.span, "E404", f"the param `{word(key)}` has no value", "Give it a `default`.")
    hint = "A param is true, false or a whole number. For names, list them all under `one_of`."
    text = word(node)
    if _is_choice(reader, node) and text.lower() not in SWITCHES:
        raise reader.names.unknown(text, node.span, "name", [*reader.names.param_tasks, "true", "false"], hint)
    default = reader.switch_or_value(node)
    if isinstance(default, bool):
        for bound in ("min", "max"):
            reader.misplaced(body, bound, f"a true/false param takes no `{bound}`")
        return default, low, high
    if not isinstance(default, int):
        raise mismatch(node.span, "true, false or a whole number", default, hint)
    return within(default, low, high, node.span, "the default"), low, high


def _setting(name: str, wanted: Setting, allowed: tuple[Setting, ...] | range) -> Setting:
    text = normalize("NFC", _show(wanted).strip())
    value: Setting | None = text
    if not isinstance(allowed[0], str):
        value = SWITCHES.get(text.lower()) if isinstance(allowed[0], bool) else _whole(wanted)
    if value is not None and value in allowed:
        return value
    if isinstance(allowed, tuple):
        options = listing(map(_show, allowed), "or")
    elif allowed[0] == INT_MIN and allowed[-1] == INT_MAX and value is None:
        options = "a whole number"
    else:
        options = f"a whole number from {allowed[0]} to {allowed[-1]}"
    raise SettingError(f"the param `{name}` must be {options}, not `{text}`")


def check_known(reader: Reader, name: str) -> None:
    known, model = reader.names.param_tasks, reader.model
    if name not in known and name not in model.broken and not model.damaged:
        otherwise = f"Its params are {listing(known)}." if known else "It has none."
        raise SettingError(f"{model.name} has no param `{name}`. {did_you_mean(name, known, otherwise)}")
