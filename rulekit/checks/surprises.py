"""Rules that are sound, but mean something other than they seem to."""

import re
from collections.abc import Iterator

from rulekit.checks.arithmetic import printed_numbers
from rulekit.checks.card_calls import acting_calls
from rulekit.checks.card_order import card_order
from rulekit.checks.evidence import Evidence
from rulekit.checks.idle_locals import dropped_values, idle_locals
from rulekit.checks.outcomes import outcomes
from rulekit.checks.secret_choices import visible_picks
from rulekit.checks.unused import stands_once
from rulekit.compiler.resolve import Piece, Resolved
from rulekit.diagnostics import Diagnostic, listing
from rulekit.diagnostics.wording import differ_in_long_words
from rulekit.document import Document, Mapping
from rulekit.document.schema import Shape, game_shape
from rulekit.language import syntax, walk
from rulekit.language.outline import outline
from rulekit.model import Model

_MOST_COMPARISONS = 200_000


def surprises(document: Document, model: Model, evidence: Evidence) -> Iterator[Diagnostic]:
    if document.base:
        yield from _near_misses(document.base.root, document.root, game_shape())
    yield from _hidden_variables(model, evidence)
    yield from _stray_me(model, evidence)
    yield from outcomes(document, evidence.resolved[0])
    yield from _repeated_parameters(model, evidence)
    yield from _swapped_signs(evidence)
    yield from _rolled_again(evidence)
    yield from printed_numbers(document)
    for piece in evidence.pieces.values():
        yield from idle_locals(piece)
        yield from dropped_values(piece, model)
    for resolved in evidence.resolved:
        yield from card_order(resolved)
        yield from visible_picks(resolved)
    yield from _dropped_setup(evidence.resolved[0])


def _near_misses(old: Mapping, new: Mapping, shape: Shape) -> Iterator[Diagnostic]:
    """Names that a variant adds, where it probably meant to change one of its base."""
    kept = [name for name in old.entries if name in new.entries]
    compare = len(kept) * (len(new.entries) - len(kept)) <= _MOST_COMPARISONS
    for name, entry in new.entries.items():
        before, inner = old.get(name), shape.under(name)
        if isinstance(before, Mapping) and isinstance(entry.value, Mapping) and inner:
            yield from _near_misses(before, entry.value, inner)
        elif before is None and name not in shape.keys and compare:
            meant = next((other for other in kept if _is_near(name, other)), None)
            if meant and stands_once(entry.key.span):
                message = f"this adds `{name}` beside the `{meant}` of the base game, which stays as it is"
                hint = f"Did you mean `{meant}`? If it is new, give it a name that differs more."
                yield Diagnostic("W807", message, hint, entry.key.span)


def _is_near(one: str, other: str) -> bool:
    """Whether one letter is added, left out, changed or swapped."""
    one, other = one.casefold(), other.casefold()
    if not differ_in_long_words(one, other):
        return False
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    swapped = one[1:2] + one[:1] + one[2:]
    return other in (one[1:], swapped) or other[1:] in (one, one[1:])


def _hidden_variables(model: Model, evidence: Evidence) -> Iterator[Diagnostic]:
    shared = {
        each.name: each for each in model.variables if isinstance(each.owner, str) and each.name not in model.decks
    }
    for node in evidence.nodes():
        match node:
            case syntax.Let(name=name) | syntax.For(clause=syntax.Clause(name=name)) if name.text in shared:
                variable = shared[name.text]
                message = f"this makes a new `{name.text}`, which hides the variable of the {variable.owner}"
                hint = f"To change that variable, write `{name.text} = ...` with no `let`. Or pick another name here."
                yield Diagnostic("W808", message, hint, name.span, (("stays unchanged", variable.span),))


def _stray_me(model: Model, evidence: Evidence) -> Iterator[Diagnostic]:
    if model.player_counts[-1] == 1:
        return
    of_nobody = {code.span for code in (model.setup, model.flow) if code}
    for span, piece in evidence.pieces.items():
        for node in piece.outline.nodes:
            if isinstance(node, syntax.For) and "players" in outline(node.clause.source).names:
                suspects = _loose_me(node.body)
                # In a turn, `me` is somebody, and is suspect only in a loop that never looks at its player.
                if node.clause.name.text in {"_", *outline(node).names}:
                    loose = set(_loose_me(piece.code.body) if span in of_nobody else ())
                    suspects = [found for found in suspects if found in loose]
                for me in suspects[:1]:
                    hint = f"Write `{node.clause.name.text}`, or use `as each of players:` in place of the `for`."
                    yield Diagnostic("W809", "`me` is the same player in every round of this loop", hint, me.span)
    if model.setup and (alone := _only_p1(evidence.pieces[model.setup.span])):
        hint = "To do it for everyone, put it under `as each of players:`. If only the first is meant, write `p1`."
        yield Diagnostic("W809", "`setup` runs once, so only `p1` gets this", hint, alone.span)
    for code in model.metrics.values():
        for me in _loose_me(code.body)[:1]:
            hint = "For one number a seat, write `{for: {p: Player}, value: ...}`. For that player, `current_player`."
            yield Diagnostic("W809", "in a metric, `me` is only whoever had the last turn", hint, me.span)


def _only_p1(setup: Piece) -> syntax.Node | None:
    """The first `me` that is given something, in a setup that never gets to another player."""
    if setup.outline.names & {"players", "others", "Player", "p2"}:
        return None
    given = [node.target for node in setup.outline.targets.values()]
    given += [call.arguments["to"] for call in acting_calls(setup) if call.name != "show" and "to" in call.arguments]
    places = set(walk(given))
    return next((me for me in _loose_me(setup.code.body) if me in places), None)


def _loose_me(block: syntax.Block) -> list[syntax.Node]:
    """Each `me` that stands in no `as`."""
    settled = {inner for node in walk(block) if isinstance(node, syntax.As) for inner in walk(node)}
    return [node for node in walk(block) if isinstance(node, syntax.Name) and node.text == "me" and node not in settled]


def _dropped_setup(resolved: Resolved) -> Iterator[Diagnostic]:
    model, setup = resolved.model, resolved.model.setup
    if not setup or not setup.base or "base" in resolved.outline(setup).called:
        return
    replaced = resolved.outline(setup.base)
    filled = {name.text for name in replaced.targets}
    for call in replaced.calls:
        if call.function.text in ("draw", "move", "move_all"):
            filled |= outline(call.arguments[1:2]).names
    handled = {name for piece in resolved.reach(setup) for name in piece.outline.names}
    read = resolved.read
    left = [each.name for each in model.variables if each in read and not (any(each.start) or each.start_at)]
    if lost := sorted(filled.intersection(left) - handled):
        message = f"this replaces the setup of the base game, so nothing sets up {listing(lost)}"
        yield Diagnostic("W810", message, "To add to the base's setup, start with the line `base()`.", setup.span)


def _repeated_parameters(model: Model, evidence: Evidence) -> Iterator[Diagnostic]:
    lists = [function.signature.parameters for function in model.functions.values() if function.signature]
    for parameters in (*lists, *(piece.code.parameters for piece in evidence.pieces.values())):
        first: dict[str, syntax.Name] = {}
        for name in (one.name for one in parameters if one.name.text != "_"):
            if (earlier := first.setdefault(name.text, name)) is not name:
                message = f"two parameters are called `{name.text}`, so the value of the first is lost"
                yield Diagnostic("W821", message, "Rename one of them.", name.span, (("the first", earlier.span),))


def _swapped_signs(evidence: Evidence) -> Iterator[Diagnostic]:
    for node in evidence.nodes():
        # `gold=-1`, with no spaces at all, is how some write a plain negative number.
        if isinstance(node, syntax.Assign) and re.match(r" +=-|=- ", node.span.text[len(node.target.span.text) :]):
            hint = "To subtract, write `-=`. For a negative value, put a space after the `=`."
            yield Diagnostic("W823", "`=-` sets a negative value, and does not subtract", hint, node.span)


def _rolled_again(evidence: Evidence) -> Iterator[Diagnostic]:
    for node in evidence.nodes():
        if isinstance(node, syntax.If | syntax.Logic):
            tests = [test for test, _ in node.branches] if isinstance(node, syntax.If) else node.operands
            rolls = [
                test.operands[0]
                for test in tests
                if isinstance(test, syntax.Comparison)
                and isinstance(test.operands[0], syntax.Call)
                and test.operands[0].function.text == "roll"
            ]
            conditions = {" ".join(test.span.text.split()) for test in tests}
            # The same test twice can only mean two rolls.
            if len(rolls) > 1 and rolls[0].span.text == rolls[1].span.text and len(conditions) == len(tests):
                hint = f"Roll once, with `let face = {rolls[0].span.text}`, and test `face`."
                yield Diagnostic("W819", "this rolls again, and does not test the roll before it", hint, rolls[1].span)
