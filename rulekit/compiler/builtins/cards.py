"""Built-ins that move, shuffle and look at cards."""

from contextlib import nullcontext
from dataclasses import replace

from rulekit.compiler.builtins.play import disclose
from rulekit.compiler.builtins.registry import Arguments, BuiltIn, built_in
from rulekit.compiler.cards import knowledge, moves, sight, zones
from rulekit.compiler.lower import attributes, calls, convert
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Num, Value, Void, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, within
from rulekit.language import syntax, walk
from rulekit.model.data import Attribute


def split_by_zone(function: BuiltIn, node: syntax.Call) -> syntax.Conditional | None:
    """`draw(a if c else b, hand)` as `draw(a, hand) if c else draw(b, hand)`, since a zone is known before play."""
    if function.lower.__module__ != __name__:
        return None
    given = [*zip(function.parameters, node.arguments, strict=False), *((n.text, value) for n, value in node.named)]
    for name, argument in given:
        if name.rstrip("=") in ("from", "to", "pile") and isinstance(argument, syntax.Conditional):
            then, otherwise = (_with(node, argument, arm) for arm in (argument.then, argument.otherwise))
            return syntax.Conditional(node.span, then, argument.condition, otherwise)
        # The condition may not overtake a call.
        if any(isinstance(part, syntax.Call) for part in walk((syntax.Evaluate(node.span, argument),))):
            break
    return None


def _with(node: syntax.Call, old: syntax.Expression, new: syntax.Expression) -> syntax.Call:
    arguments = tuple(new if argument is old else argument for argument in node.arguments)
    return replace(node, arguments=arguments, named=tuple((n, new if v is old else v) for n, v in node.named))


def _same_deck(one: Zone, other: Zone, span: Span) -> Zone:
    if one.kind is not other.kind:
        message = f"this zone holds `{other.kind.name}` cards, so it cannot take or give `{one.kind.name}` cards"
        raise Problem.at(span, "E301", message, "Cards move only between zones of their own deck.")
    return other


def _move(cx: Context, args: Arguments, source: Zone, target: Zone) -> Value:
    """Moves one card and gives it; or several, and gives the last, or `none`."""
    under = args.truth("under") if "under" in args else FALSE
    if "under" in args and target.slots.shape == "hand":
        raise Problem.at(
            args["under"].span, "E302", "a hand has no order, so nothing goes under it", "Leave `under` out."
        )
    amounts = [name for name in ("card", "count", "up_to") if name in args]
    if "up_to" in amounts and len(amounts) > 1:
        raise Problem.at(
            args["up_to"].span, "E302", f"`up_to` cannot be combined with `{amounts[0]}`", "Leave one out."
        )
    sight.note_move(cx, source, target, "card" in args)
    card = args.member("card", source.kind) if "card" in args else None
    if card and sight.who_sees(cx, source, target) is None:
        disclose(cx, args["card"], None)
    if not {"count", "up_to"} & args.keys():
        moved = Num(moves.move(cx, source, target, card, under, args.span), source.kind)
        return moved if under.high else knowledge.held_in(cx, target, moved)
    count, last = args.number(amounts[-1]), cx.variable(0, 0, len(source.kind.members))
    if "count" in args:
        text = f"{{}} cards cannot be moved: the deck `{source.kind.name}` has {source.slots.capacity}"
        hint = "Move fewer cards, or add cards to the deck."
        count = cx.fit(count, 0, source.slots.capacity, args["count"].span, "E604", text, hint)
    with cx.count(0, count):
        if "up_to" in args:
            cx.break_if(zones.is_spent(cx, source))
            cx.assign(last, moves.transfer(cx, source, None, target, moves.next_card(cx, source), under))
        else:
            cx.assign(last, moves.move(cx, source, target, card, under, args.span))
    return Num(within(last, min(count.low, 1) if "count" in args else 0, last.high), source.kind)


@built_in("move", "from to card= count= up_to= under=", acts=True)
def move(cx: Context, args: Arguments) -> Value:
    """Moves the top card of a pile, a random card of a hand, or the given `card`, and gives that card."""
    return _move(cx, args, args.zone("from"), _same_deck(args.zone("from"), args.zone("to"), args["to"].span))


@built_in("draw", "from to count= up_to=", acts=True)
def draw(cx: Context, args: Arguments) -> Value:
    """Takes `count` cards from the top, or as many as there are `up_to` a number. Gives the last."""
    return move(cx, args)


@built_in("discard", "from card= count= up_to=", acts=True)
def discard(cx: Context, args: Arguments) -> Value:
    """Moves a card to its deck's discards."""
    source = args.zone("from")
    return _move(cx, args, source, zones.of_game(cx, layout(cx).decks[source.kind].discards))


@built_in("move_all", "from to", acts=True)
def move_all(cx: Context, args: Arguments) -> Value:
    """Moves every card, one by one: a pile's from the top, a hand's in the order of the deck."""
    source = args.zone("from")
    target = _same_deck(source, args.zone("to"), args["to"].span)
    with cx.watching(passing_on=False):
        sight.note_move(cx, source, target, False)
    if source.slots.shape == "pile":
        with cx.count(0, source.size):
            moves.transfer(cx, source, None, target, moves.next_card(cx, source), FALSE)
    else:
        with cx.count(1, len(source.kind.members) + 1) as card:
            copies = zones.copies(cx, source, card)
            with cx.when(copies > 0), cx.count(0, copies) if copies.high > 1 else nullcontext():
                moves.transfer(cx, source, None, target, card, FALSE)
    return Void()


@built_in("play", "from card= to=", acts=True)
def play(cx: Context, args: Arguments) -> Value:
    """Puts a card in play and runs its `effect`. If it is still in play, it then goes to the discards, or to `to`."""
    source = args.zone("from")
    deck = layout(cx).decks[source.kind]
    in_play = zones.of_game(cx, deck.in_play)
    after = _same_deck(source, args.zone("to"), args["to"].span) if "to" in args else zones.of_game(cx, deck.discards)
    played = _move(cx, args, source, in_play)
    assert isinstance(played, Num)
    card = cx.keep(played.expr)
    cx.emit(cx.site("play", args.span, "", source.kind), cx.scope.me, card)
    before = cx.keep(zones.copies(cx, in_play, card))
    effect = cx.model.attributes.get(source.kind, {}).get("effect")
    if effect:
        cx.unused = args.span
        subject = Operand(Num(card, source.kind), args["from"].node, Secrecy())
        callee = calls.Callee((play, effect), "effect", ["self"], lambda: _run_effect(cx, effect, args))
        calls.invoke(cx, callee, [subject], args.span)
        # An `end turn` in the effect takes hold only when the card is put away.
        cx.deferred_exits.add(cx.code[-1])
    with cx.when(zones.copies(cx, in_play, card) >= before):
        moves.move(cx, in_play, after, card, FALSE, args.span)
    if effect and cx.survey.ends_turns:
        cx.branch(cx.leaving[0], [ir.Return(FALSE)])
    return Num(card, source.kind)


def _run_effect(cx: Context, effect: Attribute, args: Arguments) -> None:
    card = cx.scope.names["self"].value
    assert card
    cx.unused, effects = args.span, cx.effects
    value = attributes.evaluate(cx, effect, Operand(card, args["from"].node, Secrecy()), args.span)
    if not isinstance(value, Void) and cx.effects == effects:
        hint = "An effect is code that changes the game, such as `me.score += 1`."
        raise Problem.at(effect.span or args.span, "E304", "nothing is done with the value of this effect", hint)


@built_in("shuffle", "pile ...", acts=True)
def shuffle(cx: Context, args: Arguments) -> Value:
    """Shuffles a pile, together with all cards of any further zones."""
    pile = _pile(args, "a hand has no order, so it cannot be shuffled")
    others = [_same_deck(pile, convert.zone(other.value, other.span), other.span) for other in args.rest]
    zones.shuffle(cx, pile, others, args.span)
    return Void()


@built_in("top", "pile")
def top(cx: Context, args: Arguments) -> Value:
    """The top card of a pile, or `none`. `pile[1]` is the card under it."""
    return zones.look(cx, _pile(args, "a hand has no order, so it has no top card"), FALSE, args.span)


def _pile(args: Arguments, complaint: str) -> Zone:
    pile = args.zone("pile")
    if pile.slots.shape != "pile":
        raise Problem.at(args["pile"].span, "E301", complaint, "Declare the zone as a `pile`.")
    return pile
