"""`choose`: list the actions, pause, and carry out the one that was picked."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

from rulekit.compiler.cards import alike, knowledge
from rulekit.compiler.lower import assignments, convert, endings, operators, sequences, strategies, verbs
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.values import Binding, Item, Items, Num, Redo, Stream, Zone
from rulekit.compiler.secrets import deductions, hidden_branches, sealed
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.actions import Verb
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, Late, Storage, bare, within
from rulekit.ir.program import ACTIONS
from rulekit.language import syntax

_MOST_REASONS = 12


@dataclass(eq=False)
class _Offered:
    """One option of a `choose`. It has no verb if it can never be offered, or has an error."""

    option: syntax.Option
    verb: Verb | None = None
    values: list[Num | Items] = field(default_factory=list)
    most: int = 0
    failed: bool = False
    secrecy: Secrecy = field(default_factory=Secrecy)
    secretly: bool = False
    # The arguments that name a card of a hidden hand.
    named_from_hand: set[int] = field(default_factory=set)
    # For a secret choice: for each argument, each player and each value, whether it was offered.
    allowed: list[Array | None] = field(default_factory=list)


def choose(cx: Context, node: syntax.Choose) -> None:
    offered = [_Offered(option, secretly=node.secretly) for option in node.options]
    with cx.reporter.recovering():
        cx.act(node.span, "`choose`")
    _refuse_repeats(cx, node)
    with cx.when(cx.counters[ACTIONS] >= cx.model.action_limit):
        endings.give_up(cx)
    with cx.capture() as offers, cx.watching(passing_on=False):
        for one in offered:
            one.failed = True
            with cx.reporter.recovering(), cx.inside(cx.purely("the options of `choose`", node.span)):
                with cx.watching(passing_on=False) as one.secrecy:
                    _offer(cx, one)
                one.failed = False
                if one.verb:
                    strategies.keep_locals(cx, one.option)
                    _give_reasons(cx, one, cx.asked[0] - 1)
    cx.has_secrets |= node.secretly and cx.model.player_count > 1
    with cx.watching(passing_on=False) as secrecy:
        secrecy.rise(cx.scope.me if node.secretly else None)
        action = cx.local(-1, verbs.MOST_ACTIONS)
    site = cx.site("choice", node.span)
    hidden_branches.record(cx, site, node)
    cx.add(ir.Choose(action, cx.scope.me, offers, sum(one.most for one in offered), site))
    with cx.capture() as nothing:
        if node.otherwise is None:
            cx.add(stuck(cx, node))
        else:
            cx.block(node.otherwise)
    with cx.capture() as picked:
        cx.store(cx.steps, 0, 0)
        cx.emit(site, cx.scope.me, action, knowledge.bit(cx.scope.me) if node.secretly else cx.everyone)
        for one in offered:
            if one.verb and not (node.secretly or one.failed):
                argument = partial(_decode, cx, one, action=action, secrecy=secrecy)
                deductions.record(cx, one.option, verbs.is_verb(one.verb, action), argument)
    if node.one_line:
        _one_line(cx, offered[0], action, secrecy, nothing, picked)
        return
    verbs_offered = [one.verb for one in offered if one.verb]
    if len(verbs_offered) == len(offered) and (values := sealed.constants(cx, node)):
        with cx.capture() as setting:
            sealed.assign(cx, node, [verbs.is_verb(verb, action) for verb in verbs_offered], values, secrecy)
        cx.branch(action < 0, nothing, picked + setting)
        return
    arms: list[tuple[ir.Block, Expr, ir.Block]] = []
    for one in offered:
        if not one.verb and not one.failed:
            cx.skip(one.option)
            continue
        with cx.capture() as body, cx.inside(cx.scope.child()), cx.depending_on(secrecy):
            _bind(cx, one, action, secrecy)
            cx.block(one.option.body)
        arms.append(([], verbs.is_verb(one.verb, action) if one.verb else action.eq(0), body))
    with cx.capture() as rest:
        cx.first_of([*arms[:-1], *((before, TRUE, body) for before, _, body in arms[-1:])])
    cx.branch(action < 0, nothing, picked + rest)


def _one_line(cx: Context, one: _Offered, action: Expr, secrecy: Secrecy, nothing: ir.Block, picked: ir.Block) -> None:
    if not one.verb and not one.failed:
        cx.skip(one.option)
        cx.code += nothing
        for clause, value in zip_longest(one.option.arguments, one.values, fillvalue=convert.NONE):
            assert isinstance(clause, syntax.Clause)
            empty = replace(value, length=FALSE) if isinstance(value, Items) else Num(FALSE, value.type)
            assignments.define(cx, clause.name, empty, Secrecy(), clause.span)
    elif walk.leaves(nothing) or not one.values or one.failed:
        cx.branch(action < 0, nothing, picked)
        _bind(cx, one, action, secrecy)
    else:
        # Play goes on after `else`, with arguments that are 0, false, `none` or empty.
        values: list[Num | Items] = []
        for place in range(len(one.values)):
            with cx.capture() as code:
                value = _decode(cx, one, place, action, secrecy)
            picked += code
            if isinstance(value, Items):
                assert value.array.length
                nothing.append(ir.Assign(value.array.length, Const(0)))
                values.append(value)
            else:
                local = cx.local(min(value.expr.low, 0), max(value.expr.high, 0))
                picked.append(ir.Assign(local, value.expr))
                nothing.append(ir.Assign(local, Const(0)))
                values.append(Num(local, value.type))
        cx.branch(action < 0, nothing, picked)
        for clause, value in zip(one.option.arguments, values, strict=True):
            assignments.define(cx, clause.name, value, Secrecy(secrecy), clause.span)


def _refuse_repeats(cx: Context, node: syntax.Choose) -> None:
    for names in ([option.verb for option in node.options], *([c.name for c in o.arguments] for o in node.options)):
        seen: dict[str, syntax.Name] = {}
        for name in names:
            first = seen.setdefault(name.text, name)
            if first is not name:
                message = f"`{name.text}` stands twice in one `choose`"
                cx.reporter.report(
                    name.span, "E205", message, "Rename one, or join the two.", ("first here", first.span)
                )


def stuck(cx: Context, node: syntax.Choose) -> ir.Fail:
    what = " or ".join(f"`{option.verb.text}`" for option in node.options)
    hint = "Add an `else:` to the `choose`, or an action that is always possible, such as `pass`."
    reasons = "; ".join(map(_why_closed, node.options[:_MOST_REASONS]))
    text = f"the game is stuck: in {{}}, {{}} must choose {what}, but has no option ({reasons})"
    return cx.fault(node.span, "E605", text, hint, endings.current_phase(cx), Num(cx.scope.me, cx.model.player))


def _why_closed(option: syntax.Option) -> str:
    """What must be so when an option offers nothing. It quotes only the rules, so it tells no secret."""
    sources = " or ".join(f"`{convert.quote(clause.source.span)}`" for clause in option.arguments)
    if not option.where:
        return f"`{option.verb.text}`: {sources} is empty"
    condition = f"`{convert.quote(option.where.span)}`"
    return f"`{option.verb.text}`: " + (
        f"nothing in {sources} passes {condition}" if sources else f"{condition} is false"
    )


def _offer(cx: Context, one: _Offered) -> None:
    option = one.option
    resets: ir.Block = []

    def clause(place: int, guard: Expr, most: int) -> None:
        if place == len(option.arguments):
            with cx.capture() as test:
                if where := option.where:
                    guard = sequences.guarded(cx, guard, lambda: convert.truth(cx, where))
                if guard.high:
                    _emit_offer(cx, one, guard, most, resets if one.secretly else None)
            offer = test[-1] if len(test) > 1 else None
            cx.code += [ir.Candidate(offer.action, test)] if isinstance(offer, ir.Offer) else test
            return
        own = option.arguments[place]

        def body(item: Item) -> None:
            value = item.value
            if not (isinstance(value, Items) and value.pick):
                if isinstance(value, Items | Stream | Zone):
                    hint = "Offer its number, or use `subsets(...)` for a pick of several things."
                    raise Problem.at(own.source.span, "E301", "a list cannot be part of an action", hint)
                value = convert.scalar(value, own.source.span)
                value = replace(value, expr=cx.simple(value.expr))
            elif not item.distinct:
                hint = "Offer `subsets(...)` itself, and leave picks out with `where`."
                raise Problem.at(own.source.span, "E301", "this list could hold the same pick twice", hint)
            one.values[place:] = [value]
            with cx.inside(cx.scope.child()):
                cx.scope.names[own.name.text] = Binding(value, own.name.span)
                clause(place + 1, item.guard, most * item.rounds)

        with cx.when(guard):
            source = cx.value(own.source)
            if isinstance(source, Zone) and source.slots.shape == "hand" and source.slots.visible != "all":
                one.named_from_hand.add(place)
            alike.each_once(cx, source, own.source.span, body)

    with cx.capture() as code:
        clause(0, TRUE, 1)
    cx.code += resets + code


def _emit_offer(cx: Context, one: _Offered, guard: Expr, most: int, resets: ir.Block | None) -> None:
    one.verb, one.most = verbs.declare(cx, one.option, one.values), most
    cx.usage.reached.add(one.option.span)
    with cx.capture() as code:
        number = verbs.encode(cx, one.verb, one.values)
    if code:
        cx.branch(guard, [*code, ir.Offer(number, TRUE)])
    else:
        cx.add(ir.Offer(number, guard))
    for value in one.values if resets is not None else ():
        if isinstance(value, Items) or (len(one.values) > 1 and one.option.where):
            one.allowed.append(None)
            continue
        width = value.expr.high - value.expr.low + 1
        allowed = cx.array(Storage.KNOWLEDGE, width * cx.model.player_count, 0, 1)
        one.allowed.append(allowed)
        start = (cx.scope.me - 1) * width
        with cx.capture() as clearing, cx.instrument(ir.Watch.KNOWLEDGE), cx.count(0, width) as index:
            cx.store(allowed, start + index, 0)
        assert resets is not None
        resets += clearing
        with cx.instrument(ir.Watch.KNOWLEDGE), cx.when(guard):
            cx.store(allowed, start + (value.expr - value.expr.low), 1)


def _decode(cx: Context, one: _Offered, place: int, action: Expr, secrecy: Secrecy) -> Num | Items:
    assert one.verb
    offered = one.values[place]
    low, high = (offered.low, offered.high) if isinstance(offered, Items) else (offered.expr.low, offered.expr.high)
    with cx.watching(passing_on=False) as known:
        known.follow(secrecy)
        value = verbs.decode(cx, one.verb, place, action, low, high)
    allowed = one.allowed[place] if one.allowed else None
    if not allowed or one.secrecy.level is not None:
        return value
    width = high - low + 1

    def again(player: Expr) -> Expr:
        total, start = cx.variable(0, 0, width), cx.keep((player - 1) * width)
        with cx.count(0, width) as index:
            cx.assign(total, total + allowed[start + index])
        return cx.random(allowed, start, width, total) + low

    return replace(value, redo=Redo(cx.scope.me, again, cx.scope.loops))


def _bind(cx: Context, one: _Offered, action: Expr, secrecy: Secrecy) -> None:
    cx.cover(one.option.span)
    for place, clause in enumerate(one.option.arguments):
        if one.failed or not one.verb:
            cx.bind(clause.name, None, secrecy)
            continue
        with cx.watching(passing_on=False) as known:
            known.follow(secrecy)
            value = _decode(cx, one, place, action, secrecy)
            if place in one.named_from_hand and isinstance(value, Num):
                value = _from_hand(cx, clause, value, one.secretly)
            assignments.define(cx, clause.name, value, known, clause.span)


def _from_hand(cx: Context, clause: syntax.Clause, card: Num, secretly: bool) -> Num:
    """A card that is named in the open is known to be in its hand. One picked in secret can be shown to be."""
    with cx.watching(passing_on=False), cx.inside(cx.purely("the options of `choose`", clause.span)):
        hand = convert.zone(cx.value(clause.source), clause.span)
    if secretly:
        return knowledge.held_in(cx, hand, card)
    with cx.instrument(ir.Watch.KNOWLEDGE):
        knowledge.of(cx, hand.kind).named(hand, card.expr, cx.everyone)
    return card


def _give_reasons(cx: Context, one: _Offered, asked: Expr) -> None:
    """Emits the first source that lacks an argument of the asked action, or else the first condition that fails."""
    assert one.verb
    option, verb = one.option, one.verb
    # Which condition failed could give away a secret that the options read.
    harmless = Late(partial(one.secrecy.known_to, cx.scope.me), 0, 1)
    with cx.instrument(ir.Watch.EVENTS), cx.when(harmless & verbs.is_verb(verb, asked)), cx.inside(cx.scope.child()):
        fine = cx.variable(1, 0, 1)

        def require(node: syntax.Node, holds: Expr) -> None:
            cx.branch(~holds, [ir.Emit(cx.site("reason", node.span), ()), ir.Assign(fine, Const(0))])

        for place, clause in enumerate(option.arguments):
            offered = one.values[place]
            with cx.when(fine):
                value = verbs.decode(cx, verb, place, asked, -(2**31), 2**31 - 1)
                if isinstance(value, Num) and isinstance(offered, Num):
                    low, high = offered.expr.low, offered.expr.high
                    require(clause, (value.expr >= low) & (value.expr <= high))
                    value = Num(within(bare(value.expr), low, high), value.type)
                with cx.when(fine):
                    require(clause, operators.contains(cx, cx.value(clause.source), value, clause.span, clause.span))
            cx.scope.names[clause.name.text] = Binding(value, clause.span)
        where = option.where
        for part in (
            where.operands if isinstance(where, syntax.Logic) and where.operator == "and" else filter(None, [where])
        ):
            with cx.when(fine):
                holds = convert.truth(cx, part)
                require(part, holds)
            if not holds.high:
                break
