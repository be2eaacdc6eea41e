"""Built-ins that move, shuffle and look at cards."""

from collections.abc import Callable
from dataclasses import replace

from rulekit.compiler.abilities import moving
from rulekit.compiler.builtins.play import disclose
from rulekit.compiler.builtins.registry import Arguments, BuiltIn, built_in
from rulekit.compiler.cards import copies, knowledge, moves, sight, zones
from rulekit.compiler.lower import attributes, calls, convert, operators
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Ambiguous, Num, Value, Void, Zone
from rulekit.compiler.resolve.types import item_of
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import FALSE, Expr, within
from rulekit.ir.types import bounds
from rulekit.language import syntax, walk
from rulekit.model.data import MOVE, Attribute

_EXCLUDED = {"up_to": ("card", "count"), "at": ("card", "up_to"), "until": ("card", "count", "up_to", "at")}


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


def _from_zone(cx: Context, args: Arguments, moving: Callable[[Zone], Num]) -> Num:
    """`from` may be the `zone` of a copy, which is one of several hands."""
    given = args["from"]
    own = copies.with_zones(cx, given.value)
    if not own or not isinstance(given.value, Num):
        return moving(args.zone("from"))
    number, moved = given.value.expr, cx.variable(0, 0, bounds(own.kind)[1])
    hint = "Test `card.zone != none` first, or name the pile or hidden hand that it lies in."
    cx.fail_if(number.eq(0), given.span, "E604", "this card is not in play, so it has no `zone`", hint)
    for is_there, zone in own.cases(number):
        with cx.when(is_there):
            cx.assign(moved, moving(zone).expr)
    return Num(moved, own.kind)


def _check_options(args: Arguments, source: Zone, target: Zone) -> None:
    if "under" in args and target.slots.shape == "hand":
        message = "a hand has no order, so nothing goes under it"
        raise Problem.at(args["under"].span, "E302", message, "Leave `under` out.")
    for name in ("at", "until"):
        if name in args and source.slots.shape == "hand":
            message = f"a hand has no order, so `{name}` means nothing for it"
            raise Problem.at(args[name].span, "E302", message, "Declare the zone as a `pile`, or name the `card`.")
    for name, others in _EXCLUDED.items():
        for other in (other for other in others if name in args and other in args):
            raise Problem.at(args[name].span, "E302", f"`{name}` cannot be combined with `{other}`", "Leave one out.")


def _move(cx: Context, args: Arguments, source: Zone, target: Zone) -> Num:
    """Moves one card and gives it; or several, and gives the last, or `none`."""
    _check_options(args, source, target)
    under = args.truth("under") if "under" in args else FALSE
    sight.note_move(cx, source, target, "card" in args)
    card = args.member("card", source.kind) if "card" in args else None
    if card and sight.who_sees(cx, source, target) is None:
        disclose(cx, args["card"], None)

    def one() -> Expr:
        return moves.move(cx, source, target, card, under, args.span, args.number("at") if "at" in args else None)

    if "until" in args:
        with cx.depending_on(cx.reading):
            return _dig(cx, args["until"], source, target, under)
    if not {"count", "up_to"} & args.keys():
        moved = Num(one(), source.kind)
        return moved if under.high or moving.listening(cx, source, target) else knowledge.held_in(cx, target, moved)
    count = args.number("count" if "count" in args else "up_to")
    last = cx.variable(0, 0, bounds(source.kind)[1])
    if "count" in args:
        text = f"{{}} cards cannot be moved: the deck `{source.kind.name}` has {source.slots.capacity}"
        hint = "Move fewer cards, or add cards to the deck."
        count = cx.fit(count, 0, source.slots.capacity, args["count"].span, "E604", text, hint)
    with cx.count(0, count):
        if "up_to" in args:
            cx.break_if(zones.is_spent(cx, source))
            cx.assign(last, moves.move_next(cx, source, target, under))
        else:
            cx.assign(last, one())
    is_sure = "count" in args and not moving.listening(cx, source, target)
    return Num(within(last, min(count.low, 1) if is_sure else 0, last.high), source.kind)


def _dig(cx: Context, wanted: Operand, source: Zone, target: Zone, under: Expr) -> Num:
    """Goes through the pile once, and then once through its refill."""
    found, refill = cx.variable(0, 0, bounds(source.kind)[1]), zones.refill_of(cx, source)
    rounds, again = cx.variable(source.size, 0, source.slots.capacity), cx.variable(1, 0, 1)
    with cx.loop(2 * rounds.high + 1):
        if refill:
            # What is dug into the refill is shuffled back with the rest, so all of that gets its turn.
            with cx.when(rounds.eq(0) & source.size.eq(0) & again):
                cx.assign(rounds, refill.size)
                cx.assign(again, 0)
        cx.break_if(rounds.eq(0) | zones.is_spent(cx, source))
        cx.assign(rounds, rounds - 1)
        card = Num(cx.keep(moves.move_next(cx, source, target, under)), source.kind)
        if isinstance(wanted.value, Num | Ambiguous):
            fits = copies.same(cx, card, convert.typed(cx, wanted.value, source.kind, wanted.span).expr)
        else:
            fits = operators.contains(cx, wanted.value, card, wanted.span, wanted.span)
        cx.branch(fits, [ir.Assign(found, card.expr), ir.Break()])
    return Num(found, source.kind)


@built_in("move", "from to card= count= up_to= under= at= until=", acts=True)
def move(cx: Context, args: Arguments) -> Value:
    """Moves the top card of a pile, a random card of a hand, or the given `card`, and gives that card."""
    return _from_zone(
        cx, args, lambda source: _move(cx, args, source, _same_deck(source, args.zone("to"), args["to"].span))
    )


@built_in("draw", "from to count= up_to= at= until= card= under=", acts=True)
def draw(cx: Context, args: Arguments) -> Value:
    """The same as `move`, but a third value with no name is the `count`. Gives the last card."""
    return move(cx, args)


@built_in("discard", "from card= count= up_to= at= until=", acts=True)
def discard(cx: Context, args: Arguments) -> Value:
    """Moves a card to its deck's discards."""
    decks = layout(cx).decks
    return _from_zone(cx, args, lambda source: _move(cx, args, source, zones.of_game(cx, decks[source.kind].discards)))


@built_in("create", "token to", acts=True, gives=lambda model, given: item_of(model, given.get("to")))
def create(cx: Context, args: Arguments) -> Value:
    """Brings a token into the game, and gives it."""
    target = args.zone("to")
    own, token = copies.of_deck(cx, target.kind), args.member("token", target.kind)
    if not own or not own.declared.supply:
        hint = "Give it `tokens: 10`, and each card that is a token `count: 0`."
        raise Problem.at(args["token"].span, "E301", f"the deck `{target.kind.name}` has no tokens", hint)
    supply, token = zones.of_game(cx, own.declared.supply), cx.simple(own.face(token))
    named, span = Num(token, target.kind), args["token"].span
    cx.fail_if(~own.is_token(token), span, "E604", "{} is not a token", "A token is a card with `count: 0`.", named)
    hint = "Raise the deck's `tokens`, or count those in the game first."
    cx.fail_if(zones.copies(cx, supply, token).eq(0), span, "E604", "all tokens of {} are in the game", hint, named)
    if moving.listening(cx, supply, target):
        return Num(moves.move(cx, supply, target, token, FALSE, args.span), target.kind)
    return Num(moves.transfer(cx, supply, moves.Taken(token), target, FALSE), target.kind)


@built_in("move_all", "from to", acts=True)
def move_all(cx: Context, args: Arguments) -> Value:
    """Moves every card, one by one: a pile's from the top, a hand's in the order of the deck."""
    source = args.zone("from")
    target = _same_deck(source, args.zone("to"), args["to"].span)
    with cx.watching(passing_on=False):
        sight.note_move(cx, source, target, False)
    moves.move_all(cx, source, target)
    return Void()


@built_in("play", "from card= to=", acts=True)
def play(cx: Context, args: Arguments) -> Value:
    """Puts a card in play and runs its `effect`. If it is still in play, it then goes to the discards, or to `to`."""
    source = args.zone("from")
    deck = layout(cx).decks[source.kind]
    in_play = zones.of_game(cx, deck.in_play)
    after = _same_deck(source, args.zone("to"), args["to"].span) if "to" in args else zones.of_game(cx, deck.discards)
    played = cx.keep(_move(cx, args, source, in_play).expr)
    with cx.when(played.ne(0)):
        _resolve(cx, args, within(played, 1, played.high), in_play, after)
    return Num(played, source.kind)


def _resolve(cx: Context, args: Arguments, card: Expr, source: Zone, after: Zone) -> None:
    cx.emit(cx.site("play", args.span, "", source.kind), cx.scope.me, copies.face(cx, source.kind, card))
    before = cx.keep(zones.copies(cx, source, card))
    effect = cx.model.attributes.get(source.kind, {}).get("effect")
    if effect:
        cx.unused = args.span
        subject = Operand(Num(card, source.kind), args["from"].node, Secrecy())
        callee = calls.Callee((play, effect), "effect", ["self"], lambda: _run_effect(cx, effect, args))
        calls.invoke(cx, callee, [subject], args.span)
        # An `end turn` in the effect takes hold only when the card is put away.
        cx.deferred_exits.add(cx.code[-1])
    held = zones.copies(cx, source, card)
    with cx.when((held >= before) & (held > 0) if MOVE in cx.model.abilities else held >= before):
        moves.move(cx, source, after, card, FALSE, args.span)
    if effect and cx.survey.ends_turns:
        cx.branch(cx.leaving[0], [ir.Return(FALSE)])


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
    moves.shuffle(cx, pile, others, args.span)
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
