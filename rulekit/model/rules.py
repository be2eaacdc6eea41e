"""The sections that hold code. It is parsed here, and checked by the compiler."""

from collections.abc import Iterator

from rulekit.diagnostics import Problem
from rulekit.document.nodes import Entry, Mapping, Node, Scalar, Sequence
from rulekit.ir.types import INT_MAX, INT_MIN
from rulekit.language import parse_signature
from rulekit.model.data import Assumption, Code, End, Function, Payoff, Phase
from rulekit.model.fields import PROSE, Reader, child, declarations, entries, prose
from rulekit.model.limits import METRICS, MOST_STEPS_ALLOWED
from rulekit.model.members import Binding, bindings, suffix
from rulekit.model.names import check_name, clash
from rulekit.model.values import Scope, filled


def read_rules(reader: Reader, root: Mapping) -> None:
    model = reader.model
    for name, key, body in declarations(root.get("functions")):
        function = model.functions[name] = Function(None, _do(reader, key, body))
        with reader.reporter.recovering():
            try:
                signature = parse_signature(key)
                check_name(name, signature.name.span)
                function.signature = signature
            except Problem:
                model.broken.add(name)
                raise
    model.setup = _optional(reader, root, "setup")
    model.flow = _optional(reader, root, "flow")
    for name, key, body in declarations(child(root.get("turn"), "phases")):
        model.phases.append(Phase(name, key.span, _optional(reader, body, "when"), _do(reader, key, body)))
    model.end = _end(reader, root.get("end"))
    with reader.reporter.recovering():
        if turns := child(root.get("limits"), "turns"):
            model.turn_limit = reader.number(turns, "the limit on turns", low=1)
    with reader.reporter.recovering():
        if actions := child(root.get("limits"), "actions"):
            model.action_limit = reader.number(actions, "the limit on actions", low=1)
    with reader.reporter.recovering():
        if steps := child(root.get("limits"), "steps"):
            model.step_limit = reader.number(steps, "the limit on steps", 1000, MOST_STEPS_ALLOWED)
    model.invariants = {name: reader.code(entry.value) for name, entry in entries(root.get("invariants")).items()}
    for name, entry in entries(root.get("metrics")).items():
        with reader.reporter.recovering():
            _metric(reader, name, entry)
    for name, _, body in declarations(root.get("strategies")):
        scores = {verb: entry for verb, entry in body.entries.items() if verb not in PROSE}
        model.strategies[name] = {verb: (entry.key.span, reader.code(entry.value)) for verb, entry in scores.items()}
    model.assumptions = list(_assumptions(root, ()))


def _metric(reader: Reader, name: str, entry: Entry) -> None:
    value, combinations = entry.value, [Binding()]
    if isinstance(entry.value, Mapping):
        if "value" not in entry.value.entries:
            hint = "Write it as `{for: {p: Player}, value: p.gold}`."
            raise Problem.at(entry.key.span, "E404", f"the metric `{name}` has no `value`", hint)
        value = entry.value.entries["value"].value
        combinations = bindings(reader, entry.value, Scope(), "metrics", METRICS)
    for binding in combinations:
        whole = name + "".join(map(suffix, binding.values()))
        if whole in reader.model.metrics:
            raise clash(whole, entry.key.span, reader.model.metrics[whole].span)
        reader.model.metrics[whole] = reader.code(value, Scope(binding))


def _optional(reader: Reader, node: Node | None, key: str) -> Code | None:
    found = child(node, key)
    return reader.code(found) if found else None


def _do(reader: Reader, key: Scalar, body: Mapping) -> Code:
    return _optional(reader, body, "do") or Code((), key.span, "")


def _end(reader: Reader, node: Node | None) -> End:
    end = End(_optional(reader, node, "when"), _optional(reader, node, "eligible"))
    end.estimate = _optional(reader, node, "estimate")
    end.score = {name: reader.code(entry.value) for name, entry in entries(child(node, "score")).items()}
    if rank := child(node, "rank"):
        end.rank = tuple(map(reader.code, rank.items if isinstance(rank, Sequence) else [rank]))
    payoff = child(node, "payoff")
    value, low, high, total = (child(payoff, key) for key in ("value", "min", "max", "sum"))
    if value:
        end.payoff = Payoff(reader.code(value), INT_MIN, INT_MAX, None)
        with reader.reporter.recovering():
            if not low or not high:
                message = "a payoff needs a `min` and a `max`"
                raise Problem.at(value.span, "E404", message, "Say the least and the most that a player can get.")
            allowed = filled(range(reader.number(low, "`min`"), reader.number(high, "`max`") + 1), high.span)
            end.payoff.low, end.payoff.high = allowed[0], allowed[-1]
            if total:
                count = reader.model.player_count
                what = f"the sum of the payoffs of {count} player{'s' * (count > 1)}"
                end.payoff.sum = reader.number(total, what, allowed[0] * count, allowed[-1] * count)
    return end


def _assumptions(node: Mapping, path: tuple[str, ...]) -> Iterator[Assumption]:
    for name, entry in node.entries.items():
        if name == "assumed" and isinstance(entry.value, Scalar):
            yield Assumption(".".join(path) or "game", prose(node, name), entry.value.span)
        elif isinstance(entry.value, Mapping) and not _has_free_keys(name, path):
            yield from _assumptions(entry.value, (*path, name))


def _has_free_keys(name: str, path: tuple[str, ...]) -> bool:
    """Whether all keys of this mapping are the designer's own, so that `assumed` is a name like any other."""
    if not path:
        return name in ("invariants", "metrics")
    return name == "for" or (name, path[0], len(path)) in (("faces", "dice", 2), ("start", "state", 3))
