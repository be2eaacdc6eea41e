"""Built-ins that steer the game: taking turns, winning, and showing secrets."""

from dataclasses import replace

from rulekit.compiler.builtins.registry import Arguments, built_in
from rulekit.compiler.cards import knowledge, zones
from rulekit.compiler.lower import convert, endings, narration, sequences, turns
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import Ambiguous, Item, Items, Num, Value, Visit, Void, Zone
from rulekit.compiler.secrets import determinization
from rulekit.compiler.secrets.secrecy import NOBODY, Level
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Expr, binary, select
from rulekit.language import syntax


def _seats(cx: Context, who: Operand) -> Expr:
    """A bit for one player, or for each of several. `none` is nobody."""
    seats = cx.variable(0, 0, cx.everyone.value)

    def add(item: Item) -> None:
        player = cx.simple(convert.typed(cx, item.value, cx.model.player, who.span).expr)
        bit = binary(">>", binary("<<", 1, player), 1)
        cx.assign(seats, binary("|", seats, select(item.guard, bit, 0)))

    if isinstance(who.value, Num | Ambiguous):
        add(Item(who.value, 1, 1))
    else:
        sequences.each(cx, who.value, who.span, Visit(add, ordered=False))
    return seats


@built_in("win", "who", acts=True)
def win(cx: Context, args: Arguments) -> Value:
    """Ends the game at once, won by a player or a list of players."""
    endings.end_game(cx, _seats(cx, args["who"]))
    return Void()


@built_in("take_turn", "player", acts=True)
def take_turn(cx: Context, args: Arguments) -> Value:
    """In `flow`: gives a player a turn, unless that player is out."""
    if cx.routine.part != "flow":
        hint = "To give a player another turn, set `next_player = me`."
        raise Problem.at(args.span, "E305", "`take_turn` can only be used in `flow`", hint)
    player = args.member("player", cx.model.player)
    with cx.when(~layout(cx).out.values[player - 1]):
        cx.call(turns.turn(cx), player)
    return Void()


def disclose(cx: Context, operand: Operand, level: Level) -> None:
    """If an argument is a local, then for the rest of this block it is only as secret as `level` says."""
    name = operand.node
    binding = cx.scope.names.get(name.text) if isinstance(name, syntax.Name) else None
    if binding and isinstance(name, syntax.Name) and not binding.mutable and binding.secrecy.level is not None:
        with cx.watching(passing_on=False) as secrecy:
            secrecy.rise(level)
            if isinstance(operand.value, Num | Items):
                value = sequences.frozen(cx, replace(operand.value, redo=None), name.span)
                cx.bind(syntax.Name(binding.span, name.text), value, secrecy)


def _announce(cx: Context, shown: Operand, audience: Expr) -> None:
    """Tells what is shown, and whose it is. Players never get to read code."""
    value, span = shown.value, shown.span
    if isinstance(value, Items) and value.axis:
        text, amounts = narration.spoken(cx, value, span)
        narration.tell(cx, "show", span, text, audience, amounts)
        return
    home = value if isinstance(value, Zone) else value.place if isinstance(value, Num | Items) else None
    name: str | None = None
    parts: list[tuple[Value, Span]] = []
    if home:
        name, parts = zones.name_of(home, span)
        if audience is cx.everyone:
            cx.routine.shown.add(home.slots)
    elif isinstance(shown.node, syntax.Name):
        name = shown.node.text if shown.node.text in cx.scope.names.keys() - {"self"} else None
    elif isinstance(value, Num) and isinstance(value.reveal, knowledge.Peek):
        name, parts = zones.name_of_place(value.reveal.pile, value.reveal.depth, span)
    narration.tell(cx, "show", span, f"{name} is {{}}" if name else "{}", audience, [*parts, (value, span)])


@built_in("show", "value to=", acts=True)
def show(cx: Context, args: Arguments) -> Value:
    """Lets everyone see a value or a zone, or with `to`, a player or a list of players."""
    shown, to = args["value"], args.get("to")
    audience = _seats(cx, to) if to else cx.everyone
    value = shown.value
    _announce(cx, shown, audience)
    is_followed = isinstance(value, Num | Items) and (value.reveal or value.type in layout(cx).decks)
    if not (is_followed or isinstance(value, Zone)):
        determinization.record_clue(cx, shown.span, shown.secrecy)
    with cx.instrument(ir.Watch.KNOWLEDGE):
        if isinstance(value, Zone):
            knowledge.of(cx, value.kind).shown(value, audience)
        elif isinstance(value, Num | Items) and value.reveal:
            value.reveal(audience)
    if not to:
        disclose(cx, shown, None)
    elif shown.secrecy.level == NOBODY and isinstance(to.node, syntax.Name) and to.node.text == "me":
        disclose(cx, shown, cx.scope.me)
    return Void()
