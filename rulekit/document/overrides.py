"""`--set NAME=VALUE`, as a variant of one line."""

import unicodedata

from rulekit.diagnostics import Problem, Reporter, Source, Span, did_you_mean, listing, slip_for
from rulekit.document.limits import MAX_NESTING, Budget, too_deep
from rulekit.document.nodes import Entry, Lost, Mapping, Node, Scalar, Sequence, is_null
from rulekit.document.schema import Shape, game_shape
from rulekit.document.text import decode
from rulekit.document.tree import parse


def override_layer(name: str, text: str, root: Mapping | None, budget: Budget, reporter: Reporter) -> Mapping:
    """The tree of a variant that sets `name` in `root` to the YAML in `text`. With no `root`, any path goes."""
    label = f"--set {name}"
    whole = Span(Source(label, name), 0, len(name))
    keys, start = [], 0
    for word in name.split("."):
        keys.append(Scalar(unicodedata.normalize("NFC", word.strip()), Span(whole.source, start, start + len(word))))
        start += len(word) + 1
    if len(keys) > MAX_NESTING:
        raise too_deep(whole)
    is_param = root is not None and len(keys) == 1 and _is_param(keys[0], root)
    if is_param:
        keys = [Scalar("params", whole), keys[0], Scalar("default", whole)]
    if root:
        _check_path(keys, root)
    value, _ = parse(decode(label, text, budget), budget, reporter)
    if value is None or (is_param and is_null(value)):
        raise Problem.at(whole, "E071", f"`{name}` is given no value", f"Write `--set {name}=VALUE`.")
    for key in reversed(keys[1:]):
        value = Mapping({key.text: Entry(key, value)}, key.span)
    return Mapping({keys[0].text: Entry(keys[0], value)}, whole)


def _is_param(key: Scalar, root: Mapping) -> bool:
    """Whether a bare name is a param. If not, it must be a key of the file."""
    params = root.get("params")
    names = list(params.entries) if isinstance(params, Mapping) else []
    if key.text in names or key.text in game_shape().keys:
        return key.text in names
    if isinstance(params, Lost):
        raise Problem
    known = f"Its params are {listing(names)}." if names else "It has no params."
    hint = did_you_mean(key.text, names, f"{known} A dotted path such as `limits.turns` sets anything else.")
    raise Problem.at(key.span, "E070", f"the game has no param `{key.text}`", hint)


def _check_path(keys: list[Scalar], root: Mapping) -> None:
    """A path may add something at its end, but a name that looks like a slip must not add anything silently."""
    if keys[0].text in ("rulekit", "extends", "include"):
        raise Problem.at(keys[0].span, "E071", f"`{keys[0].text}` cannot be set", "Change it in the file.")
    node: Node | None = root
    shape: Shape = game_shape()
    for index, key in enumerate(keys):
        if isinstance(node, Lost):
            raise Problem
        above = ".".join(earlier.text for earlier in keys[:index])
        if isinstance(node, Sequence) or not shape.allows(dict):
            hint = f"Set all of it, as in `--set {above}=VALUE`."
            raise Problem.at(key.span, "E070", f"`{above}` has no keys to set", hint)
        present = list(node.entries) if isinstance(node, Mapping) else []
        inner = shape.under(key.text)
        is_new = key.text not in present and key.text not in shape.keys
        known = list(dict.fromkeys([*present, *shape.keys]))
        # Spaces and kinds can exist without being written here.
        may_add = shape.role != "params" and (key is keys[-1] or shape.role == "spaces" or above == "state")
        if inner is None or (is_new and not key.text.isdecimal() and (not may_add or slip_for(key.text, known))):
            hint = did_you_mean(key.text, known, f"It has {listing(known)}." if known else "It is empty.")
            if inner:
                hint += f' To add it, write `--set "{above}={{{key.text}: ...}}"`.'
            where = f"`{above}`" if above else "a rules file"
            raise Problem.at(key.span, "E070", f"{where} has no `{key.text}`", hint)
        node, shape = node.get(key.text) if isinstance(node, Mapping) else None, inner
